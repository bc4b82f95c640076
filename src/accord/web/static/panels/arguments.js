// Each seat's arguments, and the possible worlds that they removed.

import { counted, fill, h, panel, quiet, seatMark, shown, svg } from "../dom.js";

const [COLUMNS, CELL, MOST_SAID] = [25, 12, 4];

function grid(removedAt, number, latest) {
  const world = (at, n) => {
    const [x, y] = [(n % COLUMNS) * CELL + 1, Math.floor(n / COLUMNS) * CELL + 1];
    if (at < 0 || at > number) return svg("rect", { x, y, width: CELL - 2, height: CELL - 2, class: "possible" });
    if (at !== latest) return svg("circle", { cx: x + 5, cy: y + 5, r: 1.3, class: "deal" });
    return svg("path", { d: `M${x + 1} ${y + 1}l8 8m0 -8l-8 8`, class: "removed" });
  };
  const height = Math.ceil(removedAt.length / COLUMNS) * CELL;
  return svg("svg", { class: "worlds", viewBox: `0 0 ${COLUMNS * CELL} ${height}`, "aria-hidden": "true" }, removedAt.map(world));
}

export function argumentsPanel({ worlds, events }) {
  if (!worlds) return null;
  const body = h("div", { class: "columns" });
  const drawn = worlds.removed_at[0].length;

  function speaker(removedAt, seat, number) {
    const said = worlds.arguments.filter(({ event }) => event <= number && events[event].actor === seat);
    const line = ({ event, removed }) => h("li", {}, events[event].payload.argument.sentence, " ", h("b", {}, `Removes ${shown(removed)}.`));
    return h("div", {},
      h("h3", {}, seatMark(seat), `Seat ${seat}: ${counted(said.length, "argument")}, ${counted(said.at(-1)?.left ?? worlds.count, "world")} left`),
      grid(removedAt, number, said.at(-1)?.event),
      h("ul", { class: "said" }, said.slice(-MOST_SAID).reverse().map(line)));
  }

  const note = quiet(`A world is one of ${shown(worlds.count)} ${worlds.sampled ? "deals drawn at random" : "deals"}`,
    drawn < worlds.count && `, and ${drawn} are pictured`, ". ■ still possible, × removed by the latest argument, · removed earlier.");
  const show = (number) => fill(body, worlds.removed_at.map((removedAt, seat) => speaker(removedAt, seat, number)));
  return { element: panel("Arguments and the worlds they removed", note, body), show };
}
