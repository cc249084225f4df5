// Sends the import form with a progress bar, and opens the job's page.

import { attempt } from "./forms.js";
import { call } from "./http.js";

const LIMIT = 2 ** 30;
const form = /** @type {HTMLFormElement} */ (document.getElementById("import"));

/** @param {HTMLElement | null} button */
function fields(button) {
  const data = new FormData(form, button);
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input[type=file]"));
  const files = [...inputs].flatMap((input) => [...(input.files ?? [])]);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > LIMIT) throw new Error(`That is ${(size / LIMIT).toFixed(1)} GB, and the limit of one upload is 1 GB.`);
  if (files.length === 1 && !files[0].webkitRelativePath) data.append("files", files[0]);
  else if (files.length) {
    // A form drops folder names, and thousands of parts would each hold a file open on the server.
    data.append("files", new File(files, "bundle"));
    data.append("manifest", JSON.stringify(files.map((file) => [file.webkitRelativePath || file.name, file.size])));
  }
  return data;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  attempt(form, async () => {
    const job = await call("POST", form.action, fields(event.submitter), form.querySelector("progress"));
    location.assign(job.url);
  });
});
