// The review panel: conflicts, corrections, comments, and versions to choose between.
import { digitFor } from "../input/offers.js";
import { counted, eventLabel } from "../model/labels.js";
import { quoted, sameNugget } from "../model/nuggets.js";
import { countedConflicts, isChecked, itemStatus, openItems, outcomeByRule, reviewItems } from "../model/review.js";
import { findEvent, heldIn, roleNames } from "../model/work.js";
import { canEdit } from "../state/reducer.js";
import { commandButton, kbd } from "./buttons.js";
import { eventHead, fillerText } from "./cards.js";
import { classes, h } from "./dom.js";

const HEADINGS = {
  choice: "To settle", dispute: "Disputed corrections", conflict: "Your corrections", change: "Changed since it was returned",
  correction: "Corrections", comment: "Comments",
};
const TONES = { open: "warn", settled: "ok", applied: "ok", disputed: "bad", minor: "" };

/** One version of an event. What another version lacks is marked. @param {State} state @param {SciEvent} event @param {(SciEvent | null | undefined)[]} others */
export function versionView(state, event, others) {
  const present = others.filter((other) => !!other);
  /** @param {(other: SciEvent) => boolean} agrees @param {Children} content */
  const marked = (agrees, content) => (present.every(agrees) ? h("div", null, content) : h("div.differs", null, content));
  return h("div.version", null,
    marked((other) => other.event_type === event.event_type && sameNugget(other.trigger.offsets, event.trigger.offsets), eventHead(state, event)),
    roleNames(state.schema, event).map((role) => heldIn(event, role).map((argument) => marked(
      (other) => heldIn(other, role).some(({ offsets, nugget_type }) => sameNugget(offsets, argument.offsets) && nugget_type === argument.nugget_type),
      [h("span.role", null, `${role} `), fillerText(state, argument)]))));
}

/** @param {State} state @param {Choice} choice */
const versions = (state, { options }) => h("div.versions", null, options.map(({ label, event }, option) =>
  h("div", null,
    h("button.small", { action: { type: "choose", option }, disabled: !canEdit(state), "data-option": option }, kbd(digitFor(option)), label),
    event ? versionView(state, event, options.map((other) => other.event)) : h("p.muted", null, "No such event"))));

/** What a comment is pinned to. @param {State} state @param {PinnedComment} comment */
function pin({ work, assignment: { document, review } }, { event: id, role, offsets }) {
  const event = findEvent([...work.events, ...(review?.events ?? []), ...(review?.before ?? [])], id);
  return [event && eventLabel(document, event), role, offsets.length && quoted(document, offsets)].filter(Boolean).join(" · ") || "The document";
}

/** @param {State} state @param {ReviewItem} item */
function itemView(state, item) {
  const { key, kind, text, conflict, comment, choice } = item;
  const status = itemStatus(state, item);
  const current = key === state.item;
  const reason = kind === "correction" && state.work.disputes.find((dispute) => dispute.key === conflict?.key)?.text;
  const whole = current && conflict?.kind === "missing_event" && findEvent(state.assignment.review?.events ?? [], kind === "correction" ? conflict.event_after : null);
  return h("li.item", { key, "data-kind": kind, "data-status": status, class: classes({ current }) },
    h("button.head", { action: { type: "goToItem", key }, "aria-current": current && "true" },
      h("span", null, h("small", null, comment ? pin(state, comment) : conflict?.kind.replace("_", " ")), text),
      status && h("span.badge", { class: TONES[status] }, status)),
    reason && h("p.remark", null, reason),
    whole && versionView(state, whole, []),
    current && choice && versions(state, choice),
    current && !choice && h("div.row", null,
      commandButton(state, "apply", { class: "primary" }), commandButton(state, "dispute", { class: "" }),
      commandButton(state, "minor", { class: "", label: status === "minor" ? "Count it" : "Mark as minor" }),
      comment && canEdit(state) && state.work.comments.includes(comment) && h("button.small", { action: { type: "removeComment", comment } }, "Remove comment")));
}

/** @param {State} state */
function verdict(state) {
  const { task, review, return_threshold: threshold } = state.assignment;
  if (review && !canEdit(state)) return review.conflicts.length ? "Step through the differences to see each in the text." : "No differences.";
  if (review) return `${counted(openItems(state, "correction"), "correction")} to apply or dispute.`;
  if (task === "adjudicate") {
    const open = openItems(state, "choice");
    return open ? `${counted(open, "event")} to settle.` : "Nothing is left to settle.";
  }
  if (task !== "inspect" || !canEdit(state)) return "";
  if (!isChecked(state)) return "Counting the conflicts…";
  const count = countedConflicts(state);
  if (outcomeByRule(state) === "returned") return `More than ${counted(threshold, "conflict")}: it goes back to its annotator.`;
  return count ? `It will be accepted as corrected. More than ${counted(threshold, "conflict")} would return it.` : "Correct the events as you would your own. Each difference appears here.";
}

/** @param {State} state */
export function reviewPanel(state) {
  const gold = state.assignment.review?.kind === "gold";
  return [
    h("p.muted", { id: "verdict" }, verdict(state)),
    [...Map.groupBy(reviewItems(state), ({ kind }) => kind)].map(([kind, items]) => [
      h("h3", { key: kind }, gold && kind === "correction" ? "To reach the gold" : HEADINGS[kind]),
      h("ol", { key: kind }, items.map((item) => itemView(state, item))),
    ]),
  ];
}
