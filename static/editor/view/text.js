// The abstract, and the layers of marks behind and above its words.
import { memo } from "../memo.js";
import { fragmentsOf, tokensBetween } from "../model/nuggets.js";
import { focusOn, outline } from "../model/outline.js";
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

/** A box on the text. Its key is all that it shows, so a mark that stays is left alone. @param {Geometry} geometry @param {Box} box @param {string} kind */
function shape({ lineHeight }, { left, right, line }, kind, drop = 0) {
  return h("i", { key: `${kind} ${left} ${right} ${line} ${drop}`, class: kind, place: { left, width: right - left, top: line * lineHeight + drop } });
}

/** @type {(geometry: Geometry) => WeakMap<Nugget, Box[]>} */
const knownBoxes = memo((_) => new WeakMap());

/** @param {Geometry} geometry @param {Nugget} nugget */
function boxesOfNugget(geometry, nugget) {
  const boxes = knownBoxes(geometry).get(nugget) ?? fragmentsOf(nugget).flatMap((fragment) => boxesOf(geometry, fragment));
  knownBoxes(geometry).set(nugget, boxes);
  return boxes;
}

/**
 * Gives a drawer of one layer, line by line. A line whose marks are as before keeps its view, so an edit costs only its own lines.
 * @template {{box: Box, class: string, text?: string, key?: string}} T
 * @param {(geometry: Geometry, marks: T[]) => Children} draw
 */
function byLines(draw) {
  /** @type {(geometry: Geometry) => {signature: string, view: View}[]} */
  const drawn = memo((_) => []);
  return (/** @type {Geometry} */ geometry, /** @type {T[]} */ marks) => [...Map.groupBy(marks, ({ box }) => box.line)].sort(([a], [b]) => a - b).map(([line, marks]) => {
    const lines = drawn(geometry);
    const signature = marks.map((mark) => `${mark.box.left} ${mark.box.right} ${mark.class} ${mark.text} ${mark.key}`).join();
    if (lines[line]?.signature !== signature) lines[line] = { signature, view: h("div.layer", { key: line }, draw(geometry, marks)) };
    return lines[line].view;
  });
}

/** A label over each fragment, numbered where there are several. @param {Geometry} geometry @param {Nugget[]} fragments @param {string} text @param {Omit<Label, "text" | "box">} label @returns {Label[]} */
const labelsOver = (geometry, fragments, text, label) => fragments.flatMap((fragment, i) =>
  boxesOf(geometry, fragment).slice(0, 1).map((box) => ({ ...label, box, text: fragments.length > 1 ? `${text} ${i + 1}/${fragments.length}`.trim() : text })));

/** @param {Schema} schema @param {Mark} mark */
const look = (schema, { event, suggested }) => `hue-${hueOf(schema, event.event_type)}${suggested ? " dashed" : ""}`;

/** Triggers as chips, and arguments as lanes. @param {Geometry} geometry @param {{box: Box, class: string}[]} marks */
const chipsAndLanes = (geometry, marks) => [
  marks.filter((mark) => !mark.class.startsWith("lane")).map((mark) => shape(geometry, mark.box, mark.class)),
  placeLanes(geometry, marks.filter((mark) => mark.class.startsWith("lane"))).map(({ underline, drop }) => shape(geometry, underline.box, underline.class, drop)),
];

/** @param {Schema} schema @param {Geometry} geometry @param {Mark[]} marks @param {(mark: Mark) => string} kind */
const boxed = (schema, geometry, marks, kind) =>
  marks.flatMap((mark) => boxesOfNugget(geometry, mark.offsets).map((box) => ({ box, class: `${kind(mark)} ${look(schema, mark)}` })));

const restingLines = byLines(chipsAndLanes);
const restingMarks = memo((/** @type {Schema} */ schema, /** @type {Geometry} */ geometry, /** @type {Mark[]} */ marks) =>
  h("div", null, restingLines(geometry, boxed(schema, geometry, marks, ({ argument }) => (argument ? "lane" : "chip")))));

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

const labelLines = byLines((geometry, /** @type {Label[]} */ labels) => placeLabels(geometry, labels).map(({ label, left, width }) => {
  const { text, box: { line }, action, title, token } = label;
  return h("span.label", { class: label.class, action, title, "data-over": token, place: { left, width, top: line * geometry.lineHeight } }, text);
}));

/** @param {Geometry} geometry @param {Label[]} labels */
const labelLayer = (geometry, labels) => h("div.layer.labels", null, labelLines(geometry, labels));

const triggerLabels = memo((/** @type {Schema} */ schema, /** @type {Geometry} */ geometry, /** @type {Mark[]} */ marks) =>
  marks.filter(({ argument }) => !argument).map((mark) => ({
    id: mark.event.id,
    labels: labelsOver(geometry, fragmentsOf(mark.offsets), shortCode(mark.event.event_type),
      { key: mark.event.id + mark.event.event_type, class: `code ${look(schema, mark)}`, title: typeOf(schema, mark.event.event_type).name, action: { type: "focusEvent", event: mark.event.id } }),
  })));

const labels = memo(
  /** @param {Schema} schema @param {Geometry} geometry @param {Mark[]} marks @param {Mark[]} inFocus @param {Ghost[]} ghosts @param {Nugget[]} fragments */
  (schema, geometry, marks, inFocus, ghosts, fragments) => {
    const event = inFocus[0]?.event;
    const children = event ? childrenOf(event) : [];
    const codes = triggerLabels(schema, geometry, marks).flatMap(({ id, labels }) => (id === event?.id || !(event || ghosts.length) ? labels
      : children.includes(id) ? [] : labels.map((label) => ({ ...label, class: "code faded", spare: true }))));
    const tags = inFocus.flatMap((mark) => {
      const { argument } = mark;
      if (!argument) return [];
      const focus = focusOn(mark.event.id, argument);
      const type = fillerEvent(argument.nugget_type);
      const text = `${argument.argument_type} ${type ? "↳ " : argument.nugget_type ? "· " : ""}${shortCode(type ?? argument.nugget_type ?? "")}`.trim();
      return labelsOver(geometry, fragmentsOf(mark.offsets), text,
        { key: JSON.stringify(focus), class: `tag ${look(schema, mark)}`, title: argument.nugget_type, action: { type: "focus", focus } });
    });
    return labelLayer(geometry, [
      ...codes, ...tags,
      ...ghosts.flatMap(({ offsets, label }) => labelsOver(geometry, fragmentsOf(offsets), label.trim(), { class: "other" })),
      ...labelsOver(geometry, fragments, "", { class: "order" }),
    ]);
  });

/** @param {State} state @param {Geometry} geometry */
function layers(state, geometry) {
  const { schema, focus, selection, cursor } = state;
  const { marks, rows } = outline(state);
  const row = focus ? rows.get(focus.event) : undefined;
  const inFocus = marksInFocus(row?.event, !!row?.suggested);
  const ghosts = ghostsOf(currentItem(state)?.ghosts ?? NONE, state.work, focus?.event ?? "");
  const fragments = selection.map(({ anchor, head }) => tokensBetween(anchor, head));
  const { targets } = jumpTargets(state);
  return [
    h("div.layer", { class: classes({ faded: row || ghosts.length }) }, restingMarks(schema, geometry, marks)),
    focusMarks(schema, geometry, inFocus, focus),
    h("div.layer", null,
      ghosts.map(({ offsets }) => boxesOfNugget(geometry, offsets).map((box) => shape(geometry, box, "ghost"))),
      fragments.map((fragment) => boxesOf(geometry, fragment).map((box) => shape(geometry, box, "selected"))),
      cursor !== null && !selection.length && boxesOf(geometry, [cursor]).slice(-1).map((box) => shape(geometry, box, "caret"))),
    targets.length
      ? labelLayer(geometry, targets.flatMap(({ token, label }) => labelsOver(geometry, [[token]], label.toUpperCase(), { class: "jump", token })))
      : labels(schema, geometry, marks, inFocus, ghosts, fragments.length > 1 ? fragments : NONE),
  ];
}

/** @param {State} state @param {Geometry | undefined} geometry */
export function textView(state, geometry) {
  const { document } = state.assignment;
  return h("div", { id: "text", tabindex: 0, role: "application", "aria-label": "The abstract. Arrows select words; the question mark lists all keys." },
    h("div.sheet", null, h("div.layers", { "aria-hidden": "true" }, geometry && layers(state, geometry)), words(document)));
}
