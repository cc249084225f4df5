// The abstract, and the layers of marks behind and above its words.
import { memo, sameItems } from "../memo.js";
import { fragmentsOf, tokensBetween } from "../model/nuggets.js";
import { focusedRow, focusOn, marksOf, outline } from "../model/outline.js";
import { currentItem } from "../model/review.js";
import { fillerEvent, hueOf, shortCode, typeOf } from "../model/schema.js";
import { childrenOf, parkedOf } from "../model/work.js";
import { isFocused } from "../state/navigation.js";
import { jumpTargets } from "../state/selection.js";
import { classes, h } from "./dom.js";
import { boxesOf } from "./geometry.js";
import { placeLabels, placeLanes } from "./spacing.js";

/** @type {never[]} */
const NONE = [];

const words = memo((/** @type {Abstract} */ { words, gaps, sentence_starts }) => {
  const ends = new Set(sentence_starts.filter((start) => gaps[start]).map((start) => start - 1));
  return h("p", { id: "words" }, words.map((word, token) =>
    [token > 0 && gaps[token] && " ", h("span", { "data-token": token, class: ends.has(token) && "last" }, word)]));
});

/** @param {number} left @param {number} top @param {number} width */
const place = (left, top, width) => `left:${left}px;top:${top}px;width:${width}px`;

/** A box on the text. @param {Geometry} geometry @param {Box} box @param {string} kind */
const shape = ({ lineHeight }, { left, right, line }, kind, drop = 0) => h("i", { class: kind, place: place(left, line * lineHeight + drop, right - left) });

/** @param {Geometry} geometry @param {Nugget} nugget */
const boxesOfNugget = (geometry, nugget) => fragmentsOf(nugget).flatMap((fragment) => boxesOf(geometry, fragment));

/**
 * Gives a drawer of one layer, line by line. A line whose marks are the same objects keeps its view, so an edit costs only its own lines.
 * @template {{box: Box}} T
 * @param {(geometry: Geometry, marks: T[]) => Children} draw
 */
function byLines(draw) {
  /** @type {(geometry: Geometry) => {marks: T[], view: View}[]} */
  const drawn = memo((_) => []);
  return (/** @type {Geometry} */ geometry, /** @type {T[][]} */ groups) => {
    const known = drawn(geometry);
    /** @type {T[][]} */
    const lines = [];
    for (const group of groups) for (const mark of group) (lines[mark.box.line] ??= []).push(mark);
    return lines.map((marks, line) => {
      if (!sameItems(marks, known[line]?.marks)) known[line] = { marks, view: h("div.layer", { key: line }, draw(geometry, marks)) };
      return known[line].view;
    });
  };
}

/** A label over each fragment, numbered where there are several. @param {Geometry} geometry @param {Nugget[]} fragments @param {string} text @param {Omit<Label, "text" | "box">} label @returns {Label[]} */
const labelsOver = (geometry, fragments, text, label) => fragments.flatMap((fragment, i) =>
  boxesOf(geometry, fragment).slice(0, 1).map((box) => ({ ...label, box, text: fragments.length > 1 ? `${text} ${i + 1}/${fragments.length}`.trim() : text })));

/** @param {Schema} schema @param {Mark | Row} mark */
const look = (schema, { event, suggested }) => `hue-${hueOf(schema, event.event_type)}${suggested ? " dashed" : ""}`;

/** Triggers as chips, and arguments as lanes. @param {Geometry} geometry @param {{box: Box, class: string}[]} marks */
const chipsAndLanes = (geometry, marks) => [
  marks.filter((mark) => !mark.class.startsWith("lane")).map((mark) => shape(geometry, mark.box, mark.class)),
  placeLanes(geometry, marks.filter((mark) => mark.class.startsWith("lane"))).map(({ underline, drop }) => shape(geometry, underline.box, underline.class, drop)),
];

/** @param {Schema} schema @param {Geometry} geometry @param {Mark[]} marks @param {(mark: Mark) => string} kind */
const boxed = (schema, geometry, marks, kind) =>
  marks.flatMap((mark) => boxesOfNugget(geometry, mark.offsets).map((box) => ({ box, class: `${kind(mark)} ${look(schema, mark)}` })));

/** @typedef {{shapes: {box: Box, class: string}[], codes: Label[], faded: Label[]}} Resting */

/** @type {(geometry: Geometry) => WeakMap<SciEvent, Resting>} */
const knownEvents = memo((_) => new WeakMap());

/** What an event shows while it is out of focus. It is worked out once for each version of the event. @param {Schema} schema @param {Geometry} geometry @param {Row} row */
function resting(schema, geometry, row) {
  const { event } = row;
  let found = knownEvents(geometry).get(event);
  if (!found) {
    const codes = labelsOver(geometry, fragmentsOf(event.trigger.offsets), shortCode(event.event_type),
      { class: `code ${look(schema, row)}`, title: typeOf(schema, event.event_type).name, action: { type: "focusEvent", event: event.id } });
    const shapes = boxed(schema, geometry, marksOf(row), ({ argument }) => (argument ? "lane" : "chip"));
    knownEvents(geometry).set(event, found = { shapes, codes, faded: codes.map((label) => ({ ...label, class: "code faded", spare: true })) });
  }
  return found;
}

const restingLines = byLines(chipsAndLanes);
const restingMarks = memo((/** @type {Schema} */ schema, /** @type {Geometry} */ geometry, /** @type {Map<string, Row>} */ rows) =>
  h("div", null, restingLines(geometry, Array.from(rows.values(), (row) => resting(schema, geometry, row).shapes))));

/** Links are marked too, and the trigger comes last, to lie on top. */
const marksInFocus = memo((/** @type {SciEvent | undefined} */ event, /** @type {boolean} */ suggested) => /** @type {Mark[]} */ (event
  ? [...event.arguments.map((argument) => ({ event, argument, offsets: argument.offsets, suggested })), { event, offsets: event.trigger.offsets, suggested }]
  : NONE));

const focusMarks = memo((/** @type {Schema} */ schema, /** @type {Geometry} */ geometry, /** @type {Mark[]} */ marks, /** @type {Focus | null} */ focus) =>
  h("div.layer", null, chipsAndLanes(geometry, [
    ...boxed(schema, geometry, marks, ({ event, argument }) => (!argument ? "chip strong" : isFocused(focus, event.id, argument) ? "fill held" : "fill")),
    ...boxed(schema, geometry, marks.filter(({ argument }) => argument), () => "lane"),
  ])));

const ghostsOf = memo((/** @type {Ghost[]} */ reviewed, /** @type {Work} */ work, /** @type {string} */ id) => {
  const parked = parkedOf(work, id).map(({ offsets }) => ({ offsets, label: "parked" }));
  return parked.length ? [...reviewed, ...parked] : reviewed;
});

/** @param {Geometry} geometry @param {Label[]} labels */
const labelViews = (geometry, labels) => placeLabels(geometry, labels).map(({ label: { text, box, action, title, token, class: kind }, left, width }) =>
  h("span.label", { class: kind, action, title, "data-over": token, place: place(left, box.line * geometry.lineHeight, width) }, text));

const labelLines = byLines(labelViews);

const labels = memo(
  /** @param {Schema} schema @param {Geometry} geometry @param {Map<string, Row>} rows @param {Mark[]} inFocus @param {Ghost[]} ghosts @param {Nugget[]} fragments */
  (schema, geometry, rows, inFocus, ghosts, fragments) => {
    const event = inFocus[0]?.event;
    const children = event ? childrenOf(event) : [];
    const codes = Array.from(rows.values(), (row) => (row.event === event || !(event || ghosts.length) ? resting(schema, geometry, row).codes
      : children.includes(row.event.id) ? NONE : resting(schema, geometry, row).faded));
    const tags = inFocus.flatMap((mark) => {
      const { argument } = mark;
      if (!argument) return [];
      const focus = focusOn(mark.event.id, argument);
      const type = fillerEvent(argument.nugget_type);
      const text = `${argument.argument_type} ${type ? "↳ " : argument.nugget_type ? "· " : ""}${shortCode(type ?? argument.nugget_type ?? "")}`.trim();
      return labelsOver(geometry, fragmentsOf(mark.offsets), text,
        { class: `tag ${look(schema, mark)}`, title: argument.nugget_type, action: { type: "focus", focus } });
    });
    return labelLines(geometry, [
      ...codes, tags,
      ghosts.flatMap(({ offsets, label }) => labelsOver(geometry, fragmentsOf(offsets), label.trim(), { class: "other" })),
      labelsOver(geometry, fragments, "", { class: "order" }),
    ]);
  });

/** @param {State} state @param {Geometry} geometry */
function layers(state, geometry) {
  const { schema, focus, selection, cursor } = state;
  const { rows } = outline(state);
  const row = focusedRow(state);
  const inFocus = marksInFocus(row?.event, !!row?.suggested);
  const ghosts = ghostsOf(currentItem(state)?.ghosts ?? NONE, state.work, focus?.event ?? "");
  const fragments = selection.map(({ anchor, head }) => tokensBetween(anchor, head));
  const { targets } = jumpTargets(state);
  return [
    h("div.layer", { class: classes({ faded: row || ghosts.length }) }, restingMarks(schema, geometry, rows)),
    focusMarks(schema, geometry, inFocus, focus),
    h("div.layer", null,
      ghosts.map(({ offsets }) => boxesOfNugget(geometry, offsets).map((box) => shape(geometry, box, "ghost"))),
      fragments.map((fragment) => boxesOf(geometry, fragment).map((box) => shape(geometry, box, "selected"))),
      cursor !== null && !selection.length && boxesOf(geometry, [cursor]).slice(-1).map((box) => shape(geometry, box, "caret"))),
    // During a jump the labels are only put out of sight, as they are dear to make again.
    h("div.layer.labels", { class: targets.length > 0 && "away" }, labels(schema, geometry, rows, inFocus, ghosts, fragments.length > 1 ? fragments : NONE)),
    h("div.layer.labels", null, labelViews(geometry, targets.flatMap(({ token, label }) => labelsOver(geometry, [[token]], label.toUpperCase(), { class: "jump", token })))),
  ];
}

/** @param {State} state @param {Geometry | undefined} geometry */
export function textView(state, geometry) {
  const { document } = state.assignment;
  return h("div", { id: "text", tabindex: 0, role: "application", "aria-label": "The abstract. Arrows select words; the question mark lists all keys." },
    h("div.sheet", null, h("div.layers", { "aria-hidden": "true" }, geometry && layers(state, geometry)), words(document)));
}
