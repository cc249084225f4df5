// Sends the import form with a progress bar, and opens the job's page.

import { attempt } from "../pages/forms.js";

const LIMIT = 2 ** 30;
const form = /** @type {HTMLFormElement} */ (document.getElementById("import"));
const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));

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

/** @param {FormData} data @returns {Promise<{ url: string }>} */
function send(data) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", document.querySelector('meta[name="csrf-token"]')?.getAttribute("content") ?? "");
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { hidden: false, max: total, value: loaded });
    request.onerror = () => reject(new Error("The files could not be sent. Nothing was imported: try again."));
    request.onload = () => {
      if (request.status === 202) resolve(request.response);
      else reject(new Error(request.response?.detail ?? `The server answered ${request.status}.`));
    };
    request.onloadend = () => (bar.hidden = true);
    request.send(data);
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!form.ariaBusy) attempt(form, async () => location.assign((await send(fields(event.submitter))).url));
});
