// Type-ahead.

/** @param {string} text */
const plain = (text) => text.toLowerCase().replace(/[\s_“”-]+/g, " ").trim();

/** The options that hold every word of the query: whole labels first, then those that start with it. @param {Picker} picker */
export function matching({ options, query }) {
  const wanted = plain(query);
  if (!wanted) return options;
  /** @param {PickerOption} option */
  const rank = ({ label }) => [plain(label) === wanted, plain(label).startsWith(wanted), ` ${plain(label)}`.includes(` ${wanted}`), true].indexOf(true);
  return options
    .filter(({ label, detail }) => wanted.split(" ").every((word) => plain(`${label} ${detail ?? ""}`).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}
