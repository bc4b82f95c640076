// The negotiations of a game of several: a list of them, and the panels of the one that the chosen event is in.

import { ask, latestOnly, query } from "../api.js";
import { fill, h, panel, quiet, table } from "../dom.js";
import { gainsInWords } from "../timeline.js";
import { coachPanel } from "./coach.js";
import { verdict } from "./verdict.js";

export function stageList({ events, seat }, go) {
  const [headings, ends] = [new Map(), new Map()];
  events.forEach(({ stage, step }, number) => {
    if (step === 0) headings.set(stage, events[number - 1]);
    if (stage !== undefined) ends.set(stage, number);
  });
  const row = ([stage, number]) => [
    h("button", { class: "link", onclick: () => go(number) }, headings.get(stage)?.payload.title ?? "…"),
    events[number].text, events[number].gains && h("span", { class: "gains" }, gainsInWords(events[number].gains)),
  ];
  const list = table(["negotiation", "how it ended", seat === null ? "gains" : "own gain"], [...ends].map(row));
  return { element: panel("Negotiations", quiet("Choose one to see its panels."), list), show() {} };
}

// What the game itself presents stays between a stage's result and its other panels.
export function stagePanels({ events, seat }, path, presented, panelsOf) {
  const [above, below] = [h("div", { class: "panels" }), h("div", { class: "panels" })];
  const element = h("div", { class: "panels" }, above, presented?.element, below);
  const latest = latestOnly();
  let wanted = {};
  let follow = null;

  function draw(stage) {
    const panels = stage ? panelsOf(stage) : [];
    const heading = events.findLast(({ kind }, n) => kind === "stage" && events[n + 1]?.stage === wanted.stage);
    fill(above, stage && heading && h("h2", {}, heading.text), stage?.verdict && [verdict(stage), coachPanel(stage, `${path}/coach?stage=${wanted.stage}`)]);
    fill(below, panels.map((each) => each.element));
    follow = () => panels.forEach((each) => each.show(Math.min(wanted.step, stage.events.length - 1)));
    follow();
  }

  function show(number) {
    presented?.show(number);
    const isSame = events[number].stage === wanted.stage;
    wanted = events[number];
    if (isSame) return follow?.();
    follow = null;
    latest(wanted.stage === undefined ? null : ask(`stores/${path}/stages/${wanted.stage}${query({ seat })}`), draw);
  }

  return { element, show };
}
