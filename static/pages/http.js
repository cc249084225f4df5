// How every page but the editor calls the REST API.

/** @type {Record<number, string>} */
const REFUSALS = {
  401: "You are logged out. Log in again in another tab, then try again here.",
  413: "That is past the limit of 1 GB for files, or of 16 MB for all else.",
};

/**
 * The parsed answer, or an Error that tells the person why not. `fetch` could not report an upload's progress.
 * @param {string} method @param {string} url @param {FormData | object} body @param {HTMLProgressElement | null} [bar] @returns {Promise<any>}
 */
export const call = (method, url, body, bar) => new Promise((resolve, reject) => {
  const request = new XMLHttpRequest();
  request.open(method, url);
  request.responseType = "json";
  // Read at each call, since logging in again changes it.
  request.setRequestHeader("X-CSRFToken", /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "");
  if (!(body instanceof FormData)) request.setRequestHeader("Content-Type", "application/json");
  if (bar) {
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { hidden: false, max: total, value: loaded });
    request.onloadend = () => (bar.hidden = true);
  }
  request.onerror = () => reject(new Error("The server cannot be reached. Nothing on this page is lost: try again."));
  request.onload = () => {
    const { status, response } = request;
    if (status < 300) resolve(response ?? {});
    else reject(new Error(REFUSALS[status] ?? response?.detail ?? `The server answered ${status}.`));
  };
  request.send(body instanceof FormData ? body : JSON.stringify(body));
});
