const TIMEOUT_MS = 15000;
/** Browsers refuse larger bodies on a request that may outlive its page. */
const KEEPALIVE_BYTES = 20000;

/** A call that did not succeed. `status` is 0 where no answer came. */
export class Failure extends Error {
  /** @param {number} status @param {string} message @param {string} [code] */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.loggedOut = status === 401 || code === "not_authenticated";
    /** Whether the same call may well succeed later. */
    this.passing = !status || status >= 500 || status === 408 || status === 429 || this.loggedOut;
  }
}

/** @param {string} method @param {string} path below /api/ @param {unknown} [payload] @returns {Promise<any>} the parsed answer, or null for 204 */
export async function call(method, path, payload) {
  const body = payload === undefined ? undefined : JSON.stringify(payload);
  // Read at each call, since logging in again changes it.
  const csrf = /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, {
      method, body, headers: { "content-type": "application/json", "x-csrftoken": csrf }, signal: AbortSignal.timeout(TIMEOUT_MS),
      keepalive: document.hidden && (body?.length ?? 0) < KEEPALIVE_BYTES,
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    if (!response || response.ok) throw new Failure(0, "The server cannot be reached.");
  }
  if (response.ok) return answer;
  throw new Failure(response.status, answer?.detail ?? `The server answered with error ${response.status}.`, answer?.code);
}

/** A short random name. `crypto.randomUUID` is missing on plain HTTP. */
export const randomName = () => [...crypto.getRandomValues(new Uint8Array(5))].map((byte) => (byte % 36).toString(36)).join("");
