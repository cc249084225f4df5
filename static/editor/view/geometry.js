// Where the words lie. They are measured once, and every mark is drawn around them, so no mark can move a word.

/** @param {HTMLElement} words @returns {Geometry} */
export function measure(words) {
  const origin = words.getBoundingClientRect();
  const { lineHeight: height, fontFamily, fontSize } = getComputedStyle(words);
  const lineHeight = parseFloat(height);
  /** @type {number[][]} */
  const lines = [];
  const boxes = [...words.children].map((word, token) => [...word.getClientRects()].map(({ left, right, top, bottom }) => {
    const line = Math.floor(((top + bottom) / 2 - origin.top) / lineHeight);
    (lines[line] ??= []).push(token);
    return { left: Math.round(left - origin.left), right: Math.round(right - origin.left), line };
  }));
  return { boxes, lines, lineHeight, width: origin.width, labelFont: `650 ${parseFloat(fontSize) * 0.65625}px ${fontFamily}` };
}

/** The word nearest to `x` on a line, or on the closest line that has words. @param {Geometry} geometry @param {number} x @param {number} line */
export function tokenAt({ boxes, lines }, x, line) {
  const found = lines.findLastIndex((tokens, index) => tokens && index <= Math.max(line, 0));
  /** @param {number} token */
  const distance = (token) => Math.min(...boxes[token].filter((box) => box.line === found).map(({ left, right }) => Math.max(left - x, x - right)));
  return (lines[found] ?? [0]).reduce((best, token) => (distance(token) < distance(best) ? token : best));
}

/** One box for each line that a run of consecutive tokens lies on. @param {Geometry} geometry @param {Nugget} fragment */
export function boxesOf({ boxes }, fragment) {
  /** @type {Box[]} */
  const merged = [];
  for (const box of fragment.flatMap((token) => boxes[token] ?? [])) {
    const last = merged.at(-1);
    if (last?.line === box.line) Object.assign(last, { left: Math.min(last.left, box.left), right: Math.max(last.right, box.right) });
    else merged.push({ ...box });
  }
  return merged;
}
