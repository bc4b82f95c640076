// One game on a timeline. Each panel is null, or has an element and follows the chosen event.

import { ask, query } from "./api.js";
import { crumbs, heading, titleOf } from "./browse.js";
import { called, dated, fill, h, panel, quiet, table } from "./dom.js";
import { argumentsPanel } from "./panels/arguments.js";
import { beliefsPanel } from "./panels/beliefs.js";
import { coachPanel } from "./panels/coach.js";
import { graphPanel } from "./panels/graph.js";
import { presentedPanels } from "./panels/presented.js";
import { repliesPanel } from "./panels/replies.js";
import { spacePanel } from "./panels/space.js";
import { stageList, stagePanels } from "./panels/stages.js";
import { payoffs, verdict } from "./panels/verdict.js";
import { against } from "./played.js";
import { timeline } from "./timeline.js";

const PANELS = [repliesPanel, graphPanel, argumentsPanel, presentedPanels, beliefsPanel, spacePanel];

// Of a whole game, or of one stage. What was believed about a person comes first.
function panelsOf(replay, path) {
  const order = replay.seats.includes("person") ? [...new Set([beliefsPanel, ...PANELS])] : PANELS;
  return order.map((make) => make(replay, path)).filter(Boolean);
}

// In an address, `event` counts among those that the page shows, unless `among` names another seat or everyone.
const EVERYONE = "everyone";

function placeIn(options) {
  return { event: options.get("event"), among: options.get("among") ?? options.get("seat") ?? EVERYONE };
}

function seatFilter(path, { seats, names, seat }, place) {
  const option = (value, text) => h("option", { value, selected: value === (seat ?? "") }, text);
  const change = (event) => (location.hash = `#/${path}${query({ seat: event.target.value, ...place() })}`);
  const options = [option("", "Everyone, with hindsight"), seats.map((agent, n) => option(n, [names[n], agent].filter(Boolean).join(", ")))];
  return seats.length > 1 && h("label", { class: "row" }, "Seen by", h("select", { id: "seat", onchange: change }, options));
}

function board(replay, path, onMove) {
  const hasStages = replay.events.some((event) => "stage" in event);
  const panels = !hasStages ? panelsOf(replay, path) : [
    stagePanels(replay, path, presentedPanels(replay, path), (stage) => panelsOf({ ...stage, has_panels: false })),
    stageList(replay, open),
  ];
  const fields = h("pre", { tabindex: 0 });
  const { element, go, inView } = timeline(replay, (number) => {
    for (const each of panels) each.show(number);
    const { kind, payload } = replay.events[number];
    fill(fields, JSON.stringify({ kind, ...payload }, null, 2));
  }, onMove);
  const raw = h("details", {}, h("summary", {}, "The chosen event's fields"), fields);
  const whole = h("div", { class: "stage" }, element, h("div", { class: "panels" }, panels.map((each) => each.element), raw));

  // A stage's panels come above the list, which may be many screens long.
  function open(number) {
    go(number);
    if (whole.getBoundingClientRect().top < 0) whole.scrollIntoView();
  }

  return { element: whole, inView };
}

// It waits for a pause, since browsers limit how often an address may change.
function addressKeeper(path, seat) {
  let waiting;
  return (event) => {
    const before = location.hash;
    clearTimeout(waiting);
    waiting = setTimeout(() => location.hash === before && history.replaceState(null, "", `#/${path}${query({ seat, event })}`), 300);
  };
}

function headingOf({ title, rules, played, labels, position, games, seed, seat, seats, names }, store, cell, repetition, game) {
  const viewer = seat !== null && `as ${called(names, seat)} saw it`;
  if (title) return [h("h1", {}, title), quiet(rules, viewer && ` This is the game ${viewer}.`)];
  const ending = [viewer ? `, ${viewer}` : `, seed ${seed}`, "."];
  if (played) {
    const opponents = seats.includes("person") ? seats.filter((agent) => agent !== "person") : [];
    return [crumbs(store), h("h1", {}, against(played.title, opponents)), quiet(`Played ${dated(played.date)}`, ending)];
  }
  return [
    crumbs(store, cell, position, games > 1 ? repetition : undefined),
    h("h1", {}, titleOf(labels)),
    quiet(`Trial ${repetition}`, games > 1 && `, game ${game}`, ending),
  ];
}

export async function replayPage(store, cell, repetition, game, options) {
  const path = `${store}/${cell}/${repetition}/${game}`;
  const given = placeIn(options);
  const replay = await ask(`stores/${path}${query({ seat: options.get("seat"), event: given.event, among: given.among !== EVERYONE && given.among })}`);
  const shownBoard = replay.events.length > 0 && board(replay, path, addressKeeper(path, replay.seat));
  // Until the reader moves, the place is the one given, so that a look through another seat's eyes comes back to it.
  const place = () => {
    const event = shownBoard ? shownBoard.inView() : null;
    const isUnmoved = event === (replay.chosen ?? replay.events.length - 1) || event === null;
    return !isUnmoved ? { event, among: replay.seat ?? EVERYONE } : given.event === null ? {} : given;
  };
  const metrics = Object.entries(replay.metrics).filter(([, value]) => value !== null);
  const measures = table(["measure", "value"], metrics.map(([key, value]) => [heading(key), value]));
  return [
    headingOf(replay, store, cell, repetition, game),
    replay.notes.map((note) => h("p", { class: "note" }, note)),
    replay.error && panel("This trial failed", h("p", {}, replay.error), h("pre", { tabindex: 0 }, replay.traceback)),
    seatFilter(path, replay, place),
    replay.verdict ? verdict(replay) : payoffs(replay),
    coachPanel(replay, `${path}/coach`),
    shownBoard ? shownBoard.element : !replay.error && !replay.notes.length && h("p", {}, "This trial has only measures, and no moves."),
    metrics.length > 0 && h("details", { open: !shownBoard }, h("summary", {}, "What was measured"), measures),
  ];
}
