// The panel over the cards. It takes its room from them, never from the text.
import { show } from "../input/offers.js";
import { unnumbered } from "../model/labels.js";
import { quoted } from "../model/nuggets.js";
import { problemsOf } from "../model/review.js";
import { commandButton } from "./buttons.js";
import { h } from "./dom.js";
import { reviewPanel } from "./review.js";

/** @param {string} text */
const quiet = (text) => h("p.muted", null, text);

/** @type {Record<string, (state: State) => {title: string, tools?: Children, body: Children}>} */
const PANELS = {
  review: (state) => ({
    title: "Review",
    tools: ["previous-item", "next-item", "override"].map((id) => commandButton(state, id)),
    body: reviewPanel(state),
  }),

  problems: (state) => ({
    title: "Problems",
    tools: commandButton(state, "problem", { label: "Next" }),
    body: problemsOf(state).length
      ? h("ol", null, problemsOf(state).map((problem) => h("li.item", { "data-kind": "problem" },
        h("button.head", { action: { type: "goToProblem", problem } }, unnumbered(problem.message)))))
      : quiet("None. Nothing stands in the way of submitting."),
  }),

  guidelines({ guidelines, fullGuidelines: full }) {
    const html = full ? guidelines?.full : guidelines?.brief;
    return {
      title: "Guidelines",
      tools: [false, true].map((value) =>
        h("button.small.quiet", { "aria-pressed": `${value === full}`, action: show({ fullGuidelines: value }) }, value ? "Full" : "Brief")),
      body: html ? h("div.prose", { html }) : quiet(guidelines ? "The directors have not written these yet." : "Loading…"),
    };
  },

  examples: ({ examples }) => ({
    title: "How was this labelled before?",
    body: !examples ? quiet("Select words, or put a role in focus.") : [
      h("h3", null, examples.title),
      examples.found.length ? h("ol", null, examples.found.map(({ event_type, role, nugget_type, before, words, after }) => h("li.example", null,
        h("small", null, [event_type, role ?? "trigger", nugget_type].filter(Boolean).join(" · ")),
        before, h("mark", null, words), after))) : quiet("No accepted document has an example yet."),
    ],
  }),

  questions: (state) => ({
    title: "Questions",
    tools: commandButton(state, "ask"),
    body: h("ol", null, state.assignment.questions.map(({ text, offsets, answer }) => h("li.item", { "data-kind": "question" },
      h("button.head", { action: { type: "selectWords", offsets } },
        h("span", null, offsets.length && h("small", null, quoted(state.assignment.document, offsets)), text)),
      answer ? h("p.remark", null, answer) : quiet("No answer yet. You need not wait for one.")))),
  }),
};

/** @param {State} state */
export function panelView(state) {
  if (!state.panel) return null;
  const { title, tools, body } = PANELS[state.panel](state);
  return h("section.panel", { key: state.panel, id: "panel", "data-panel": state.panel, "aria-label": title },
    h("div.row", null, h("h2", null, title), h("span.spacer"), tools, h("button.small.quiet", { action: show({ panel: null }), "aria-label": "Close the panel" }, "✕")),
    h("div.scroll", { tabindex: 0, role: "group", "aria-label": `${title}: content` }, body));
}
