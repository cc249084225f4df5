// The whole screen.
import { toggle } from "../input/offers.js";
import { argumentLabel, counted, eventLabel } from "../model/labels.js";
import { phrase } from "../model/nuggets.js";
import { focusedRow } from "../model/outline.js";
import { countedConflicts, isChecked, outcomeByRule, problemsOf, reviewItems } from "../model/review.js";
import { canEdit } from "../state/reducer.js";
import { selectedWords } from "../state/selection.js";
import { barView } from "./bar.js";
import { commandButton, local } from "./buttons.js";
import { cardsView } from "./cards.js";
import { h } from "./dom.js";
import { dialogView, questionView } from "./overlays.js";
import { panelView } from "./panels.js";
import { textView } from "./text.js";

const TASKS = { annotate: "Annotate", inspect: "Inspect", adjudicate: "Adjudicate" };
const SUBMIT_LABELS = { accepted: "Accept", returned: "Return", unknown: "Submit" };

/** @param {Boot} boot @param {Children[]} rest */
const header = ({ project }, ...rest) => h("header.topbar", null, h("a.brand", { href: project.url }, h("span", null, project.name)), rest);

/** @param {State} state @param {string} panel @param {string} label @param {Record<string, unknown>} [props] */
const panelButton = (state, panel, label, props) =>
  h("button.small.quiet", { key: panel, ...props, "aria-pressed": `${state.panel === panel}`, action: toggle(state, panel) }, label);

/** @param {Previous | null} previous */
const previousView = (previous) => previous && h("span.previous", { id: "previous" },
  h("a", { href: `/assignments/${previous.id}/`, title: previous.text }, previous.text),
  previous.withdrawable && h("button.small.quiet", { "data-command": "withdraw", action: { type: "withdraw", id: previous.id } }, "Withdraw"));

/** @param {State} state @param {Boot} boot */
function toolbar(state, boot) {
  const { assignment: { task, review, questions, actions }, save: { status }, lesson } = state;
  const problems = problemsOf(state).length;
  const failing = status !== "saved" && status !== "saving";
  const inspecting = task === "inspect" && canEdit(state);
  const outcome = inspecting ? outcomeByRule(state) : "unknown";
  return header(boot,
    h("span.badge.info", null, lesson ? "Exercise" : TASKS[task]),
    !lesson && h("span", { id: "save", "data-status": status, class: failing ? "badge bad" : "muted" },
      failing ? "Not saved" : !canEdit(state) ? `Read-only: ${state.assignment.state.replace("_", " ")}` : status === "saved" ? "✓ Saved" : "Saving…"),
    previousView(state.previous),
    h("span.spacer"),
    inspecting ? panelButton(state, "review", isChecked(state) ? counted(countedConflicts(state), "conflict") : "Counting…", { id: "conflict-count", class: outcome === "returned" && "alert" })
      : (review || task !== "annotate" || reviewItems(state).length) && panelButton(state, "review", "Review"),
    problems && panelButton(state, "problems", counted(problems, "problem"), { id: "problem-count", class: "alert" }),
    questions.length && panelButton(state, "questions", counted(questions.length, "question")),
    canEdit(state) && ["undo", "redo"].map((id) => commandButton(state, id, { always: true, class: "quiet terse" })),
    ["guidelines", "examples"].map((id) => commandButton(state, id, { pressed: state.panel === id })),
    ["ask", "skip"].map((id) => commandButton(state, id, { class: "quiet terse" })),
    commandButton(state, "keys"),
    actions.includes("withdraw") && commandButton(state, "withdraw", { class: "" }),
    commandButton(state, "submit", { id: "submit", class: "primary", label: SUBMIT_LABELS[outcome] }),
    commandButton(state, "next", { class: "primary" }));
}

/** Why the work is not saved, and what to do about it. @param {State} state @param {Boot} boot */
function trouble({ save: { status, detail } }, { login_url }) {
  const advice = {
    offline: [`The server cannot be reached. Go on working: your edits are saved as soon as it answers. ${detail}`],
    "logged-out": ["Your login has expired. ", h("a", { href: login_url, target: "_blank" }, "Log in again in a new tab"), "; your edits are kept, and saved then."],
    refused: [`The server refused the last edit. ${detail}`],
    closed: [`${detail} Your unsaved edits are still shown here. `, h("span.row", null,
      h("button.small", { action: { type: "download" } }, "Download them"), h("button.small", { action: { type: "discard" } }, "Discard them"))],
  }[/** @type {"offline"} */ (status)];
  return advice && h("p.notice.bad", { id: "trouble", role: "alert" }, advice);
}

/** What a screen reader says after each step. @param {State} state */
function spoken(state) {
  const { document } = state.assignment;
  const event = focusedRow(state)?.event;
  if (state.selection.length) return phrase(document, selectedWords(state));
  return state.focus?.argument ? argumentLabel(document, state.focus.argument) : state.focus?.role ?? (event && eventLabel(document, event));
}

/** @param {Lesson} lesson */
const lessonView = ({ number, of, text }) => h("div.notice.stack", { id: "lesson", "data-step": number, role: "status" },
  h("strong", null, number > of ? "Done" : `Step ${number} of ${of}`), h("p", null, local(text)),
  h("button.small", { class: number > of && "primary", "data-command": "leave", action: { type: "leave" } }, number > of ? "Start working" : "Leave the exercise"));

/** @param {State} state @param {Boot} boot @param {Geometry | undefined} geometry */
export function pageView(state, boot, geometry) {
  const { assignment, message, lesson } = state;
  const { doc_id, title, venue, year } = assignment.document;
  const facts = [venue, year, assignment.author && `annotated by ${assignment.author}`];
  return h("div", {
    id: "editor", "aria-busy": `${state.busy}`, "data-checking": canEdit(state) && !isChecked(state),
    "data-assignment": assignment.id, "data-doc": doc_id, "data-task": assignment.task, "data-state": assignment.state,
  },
  toolbar(state, boot),
  h("main", null,
    h("div.reading-pane", { key: assignment.id },
      h("div.heading", null, h("h1", { title: doc_id }, title || doc_id), h("small.muted", null, facts.filter(Boolean).join(" · "))),
      textView(state, geometry),
      lesson && lessonView(lesson)),
    h("div.side", { key: `side ${assignment.id}` },
      trouble(state, boot),
      assignment.notice && h("p.notice", { id: "notice", tabindex: 0 }, assignment.notice),
      panelView(state),
      cardsView(state),
      questionView(state)),
    h("div", { id: "message", role: "status" }, message && h("p.notice", { class: message.refusal && "warn" }, message.text)),
    h("div.visually-hidden", { id: "spoken", "aria-live": "polite" }, spoken(state)),
    dialogView(state)),
  barView(state));
}

/** @param {Idle} idle @param {Boot} boot */
export const idleView = ({ title, text, previous }, boot) => h("div", { id: "editor" },
  header(boot, previousView(previous)),
  h("main.page", { key: "idle" }, h("div.empty", { id: "finished" }, h("h1", null, title), h("p", null, text),
    h("div.row", null, h("a.button.primary", { href: boot.project.url }, "Back to the project"), h("button", { "data-command": "next", action: { type: "next" } }, "Look again")))));
