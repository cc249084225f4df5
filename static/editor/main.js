import { Session } from "./session.js";

new Session(/** @type {HTMLElement} */ (document.getElementById("editor")), JSON.parse(document.getElementById("boot")?.textContent ?? ""));
