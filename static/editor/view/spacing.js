// Keeping labels and underlines out of each other's way.

const LABEL_PADDING = 9;
const LABEL_GAP = 2;
/** The strip under a line's words that holds its lanes, as a share of the line's height. */
const LANE_STRIP = 0.25;
const LANE_PITCH = 3.5;

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();

/** @param {string} text @param {string} font */
function labelWidth(text, font) {
  if (!widths.has(font + text)) {
    pen.font = font;
    widths.set(font + text, Math.ceil(pen.measureText(text).width) + LABEL_PADDING);
  }
  return widths.get(font + text) ?? 0;
}

/**
 * Put each label over the start of its words, and spread neighbours evenly where they would touch.
 * @param {Geometry} geometry @param {Label[]} labels @returns {{label: Label, left: number, width: number}[]}
 */
export function placeLabels({ width: room, labelFont }, labels) {
  return [...Map.groupBy(labels, ({ box }) => box.line).values()].flatMap((line) => {
    const sized = line.map((label) => ({ label, left: Math.max(label.box.left - 2, -2), width: labelWidth(label.text, labelFont) })).sort((a, b) => a.left - b.left);
    const placed = sized.filter(({ label }) => !label.spare);
    const squeeze = Math.min(1, room / placed.reduce((sum, { width }) => sum + width + LABEL_GAP, 0));
    /** @type {{members: typeof placed, left: number, width: number}[]} */
    const clusters = [];
    for (const entry of placed) {
      entry.width = (entry.width + LABEL_GAP) * squeeze - LABEL_GAP;
      let cluster = { members: [entry], left: entry.left, width: entry.width + LABEL_GAP };
      for (let last; ; ) {
        cluster.left = Math.max(-2, Math.min(cluster.left, room - cluster.width));
        if (!(last = clusters.at(-1)) || last.left + last.width <= cluster.left) break;
        clusters.pop();
        const members = [...last.members, ...cluster.members];
        const push = (last.left + last.width - cluster.left) * cluster.members.length / members.length;
        cluster = { members, left: last.left - push, width: last.width + cluster.width };
      }
      clusters.push(cluster);
    }
    for (let { members, left } of clusters) for (const entry of members) left = (entry.left = left) + entry.width + LABEL_GAP;
    for (const entry of sized.filter(({ label }) => label.spare)) {
      entry.left = Math.min(entry.left, room - entry.width);
      if (placed.every(({ left, width }) => left + width + LABEL_GAP <= entry.left || entry.left + entry.width + LABEL_GAP <= left)) placed.push(entry);
    }
    return placed;
  });
}

/**
 * Give each underline the first lane that is free beneath it. Lanes close up where a line needs many.
 * @template {{box: Box}} T
 * @param {Geometry} geometry @param {T[]} underlines @returns {{underline: T, drop: number}[]}
 */
export function placeLanes({ lineHeight }, underlines) {
  return [...Map.groupBy(underlines, ({ box }) => box.line).values()].flatMap((line) => {
    /** @type {number[]} */
    const ends = [];
    const lanes = line.sort((a, b) => a.box.left - b.box.left || b.box.right - a.box.right).map(({ box }) => {
      const free = ends.findIndex((end) => end <= box.left + 1);
      const lane = free < 0 ? ends.length : free;
      ends[lane] = box.right;
      return lane;
    });
    const pitch = Math.min(LANE_PITCH, lineHeight * LANE_STRIP / ends.length);
    return line.map((underline, i) => ({ underline, drop: Math.round(lanes[i] * pitch) }));
  });
}
