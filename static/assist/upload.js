// Sends a model's zip file, and opens the page of the version that it becomes.
import { attempt } from "../pages/forms.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  attempt(form, async () => {
    const headers = { "X-CSRFToken": document.querySelector('meta[name="csrf-token"]')?.getAttribute("content") ?? "" };
    const response = await fetch(form.action, { method: "POST", headers, body: new FormData(form) });
    const answer = await response.json().catch(() => ({ detail: "The file was refused. The limit is 1 GB." }));
    if (!response.ok) throw new Error(answer.detail);
    location.assign(answer.url);
  });
});
