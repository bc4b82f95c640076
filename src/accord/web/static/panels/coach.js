// What a person's messages and offers gave away. The server's coach writes every sentence.

import { ask } from "../api.js";
import { bar, h, later, panel, quiet } from "../dom.js";

function step({ heading, text, remarks, known }) {
  return h("li", {},
    h("div", {}, h("b", {}, heading), " ", text, quiet(remarks.join(" "))),
    known !== null && h("div", { class: "quiet known" }, "known so far", bar(known)));
}

const review = ({ summary, steps, advice }) => [
  summary.map((sentence) => h("p", {}, sentence)),
  h("ol", { class: "plain coach" }, steps.map(step)),
  advice.map((sentence) => h("p", {}, sentence)),
];

// Of a whole negotiation, or of one stage. Only hindsight has a verdict, and so a coach.
export const coachPanel = ({ verdict, seats }, path) => verdict && seats.includes("person") &&
  panel("Coach: what you gave away", later(ask(`stores/${path}`), review, quiet("An observer is going through the game.")));
