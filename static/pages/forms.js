// Sends each <form data-api="URL"> to the REST API as JSON, so that pages and scripts share one set of rules.
//   data-method    POST unless given
//   data-confirm   a question to ask first; on the form or on a button
//   data-then      the page to open afterwards, where {key} is filled from the answer; else the page reloads
//   data-done      a sentence to show on that page, filled likewise; {key|thing} gives "1 thing" or "2 things"
//   data-show      a key of the answer to put into the form's <output>, instead of leaving the page
// A field named "x[]" is a list, a lone checkbox is true or false, and an empty number is null.
// Fields inside data-object="x" make an object, and those inside each data-item="x" an item of a list.
// A field with data-list is split at commas, and a file field with data-json is parsed.
// A button's name and value are sent, and it may have its own data-api.
// A form with enctype="multipart/form-data" is sent as that, with its files.

import { call } from "./http.js";

const DONE = "sciannot-done";

/** @param {HTMLInputElement} field */
async function parsedFile(field) {
  const [file] = field.files ?? [];
  try {
    return file ? JSON.parse(await file.text()) : null;
  } catch (error) {
    throw new Error(`${file.name} is not valid JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function values(form, button) {
  /** @type {Record<string, any>} */
  const root = {};
  const objects = new Map();
  /** @param {Element} element @returns {Record<string, any>} */
  function objectOf(element) {
    const group = /** @type {HTMLElement | null | undefined} */ (element.parentElement?.closest("[data-item], [data-object]"));
    if (!group) return root;
    if (!objects.has(group)) {
      const { item, object = "" } = group.dataset;
      objects.set(group, {});
      if (item) (objectOf(group)[item] ??= []).push(objects.get(group));
      else objectOf(group)[object] = objects.get(group);
    }
    return objects.get(group);
  }
  for (const field of /** @type {HTMLInputElement[]} */ ([...form.elements])) {
    const { name, type, value, checked } = field;
    if (!name || field.disabled || (type === "submit" && field !== button) || (type === "radio" && !checked)) continue;
    const body = objectOf(field);
    if (name.endsWith("[]")) (body[name.slice(0, -2)] ??= []).push(...(type !== "checkbox" || checked ? [value] : []));
    else if (type === "checkbox") body[name] = checked;
    else if ("json" in field.dataset) body[name] = await parsedFile(field);
    else if ("list" in field.dataset) body[name] = value.split(",").map((item) => item.trim()).filter(Boolean);
    else if (type === "text") body[name] = value.trim();
    else body[name] = value === "" && ["number", "date", "select-one"].includes(type) ? null : value;
  }
  return root;
}

/** @param {string} text @param {string} tone */
const notice = (text, tone) =>
  Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: tone === "bad" ? "alert" : "status", textContent: text });

/** Run `action`, with the form marked busy meanwhile and any refusal shown in it. @param {HTMLFormElement} form @param {() => Promise<void>} action */
export async function attempt(form, action) {
  form.querySelector(":scope > [role=alert]")?.remove();
  form.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    form.appendChild(notice(/** @type {Error} */ (error).message, "bad")).scrollIntoView({ block: "nearest" });
  }
  form.ariaBusy = null;
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { api, method = "POST", confirm: question, then, done, show } = { ...form.dataset, ...event.submitter?.dataset };
  if (!api) return;
  event.preventDefault();
  if (form.ariaBusy || (question && !confirm(question))) return;
  attempt(form, async () => {
    const body = form.enctype === "multipart/form-data" ? new FormData(form) : await values(form, event.submitter);
    const answer = await call(method, api, body);
    /** @param {string} pattern */
    const filled = (pattern) => pattern.replace(/\{(\w+)(?:\|(\w+))?\}/g, (_, key, thing) =>
      thing ? `${answer[key]} ${thing}${answer[key] === 1 ? "" : "s"}` : answer[key]);
    const output = form.querySelector("output");
    if (show && output) {
      output.textContent = [answer[show]].flat().join("\n");
      output.closest("[hidden]")?.removeAttribute("hidden");
      return;
    }
    if (done) sessionStorage.setItem(DONE, filled(done));
    if (then) location.assign(filled(then));
    else location.reload();
  });
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (target.form && "auto" in target.form.dataset) target.form.requestSubmit();
  if (target instanceof HTMLInputElement && target.dataset.all) {
    for (const box of document.getElementsByName(target.dataset.all)) /** @type {HTMLInputElement} */ (box).checked = target.checked;
  }
});

// data-add puts a copy of the template with that id before its button; data-remove takes its item away.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if ("remove" in target.dataset) target.closest("[data-item]")?.remove();
  const template = document.getElementById(target.dataset.add ?? "");
  if (template instanceof HTMLTemplateElement) {
    target.before(template.content.cloneNode(true));
    /** @type {HTMLElement | null | undefined} */ (target.previousElementSibling?.querySelector("[required]"))?.focus();
  }
});

const done = sessionStorage.getItem(DONE);
sessionStorage.removeItem(DONE);
if (done) document.querySelector("main")?.prepend(notice(done, "ok"));
