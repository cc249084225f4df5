// Keeps each element with `data-live` and an id up to date, by fetching the page again. When the server no
// longer marks the element as live, the work has ended, and the whole page is reloaded to show the outcome.

/** @param {Element} shown @param {Element} fresh */
function update(shown, fresh) {
  // Touch only what changed, so that focus stays on a button and a click is not lost.
  if (shown.isEqualNode(fresh)) return;
  const parts = [...shown.childNodes];
  const freshParts = [...fresh.childNodes];
  if (parts.length !== freshParts.length || !shown.cloneNode().isEqualNode(fresh.cloneNode())) {
    shown.replaceWith(fresh);
    return;
  }
  parts.forEach((part, index) => {
    const freshPart = /** @type {ChildNode} */ (freshParts[index]);
    if (part instanceof Element && freshPart instanceof Element) update(part, freshPart);
    else if (!part.isEqualNode(freshPart)) part.replaceWith(freshPart);
  });
}

/** @param {number} pause milliseconds until the next look */
async function watch(pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  const offline = /** @type {HTMLElement | null} */ (document.querySelector("[data-offline]"));
  try {
    const response = await fetch(location.href);
    if (response.status >= 500) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const shown of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(shown.id);
      if (!fresh?.hasAttribute("data-live")) return location.reload();
      update(shown, fresh);
    }
    if (offline) offline.hidden = true;
  } catch {
    if (offline) offline.hidden = false;
  }
  watch(Math.min(pause * 1.3, 2000));
}

if (document.querySelector("[data-live]")) watch(200);
