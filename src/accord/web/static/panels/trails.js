// Chips, boards and the trails walked on them.

import { h, quiet, seatMark, signed, svg } from "../dom.js";

const TILE = 30;

// Each colour has a letter, or a number where two would share one.
function symbol({ colours }, colour) {
  const initials = colours.map((name) => name[0].toUpperCase());
  return new Set(initials).size === initials.length ? initials[colour] : String(colour);
}

const tint = ({ colours }, colour) => `${colours[0] === "red" ? "colour" : "period"}-${colour}`;

export const chip = (trails, colour) =>
  h("span", { class: `chip ${tint(trails, colour)}`, "aria-hidden": "true" }, symbol(trails, colour));

function hand(trails, counts) {
  const words = counts.map((count, colour) => `${count} ${trails.colours[colour]}`).join(", ");
  const chips = counts.map((count, colour) => Array.from({ length: count }, () => chip(trails, colour)));
  return h("div", { class: "hand", role: "img", "aria-label": words, title: words }, chips.flat().length ? chips : "no chips");
}

function board(trails, number, goal, trail) {
  const rows = trails.boards[number];
  const centre = (rows.length - 1) / 2;
  const at = ([row, column]) => [(column + 0.5) * TILE, (row + 0.5) * TILE];
  const tiles = rows.flatMap((digits, row) => [...digits].map((digit, column) => [
    svg("rect", { x: column * TILE + 1, y: row * TILE + 1, width: TILE - 2, height: TILE - 2, rx: 3, class: tint(trails, digit) }),
    svg("text", { x: column * TILE + 3, y: row * TILE + 11, class: "symbol" }, symbol(trails, digit)),
  ]));
  const path = [[centre, centre], ...(trail?.tiles ?? [])].map(at);
  const star = goal?.tile && at(goal.tile);
  const steps = trail?.tiles.map(([row, column]) => trails.colours[rows[row][column]]).join(", ");
  const label = `Board ${trails.names[number]}. ${trail ? `Steps: ${steps || "none"}.` : ""}`;
  return svg("svg", { viewBox: `0 0 ${rows.length * TILE} ${rows.length * TILE}`, role: "img", "aria-label": label },
    tiles,
    star && svg("text", { x: star[0] + 2, y: star[1] + 10, class: "star" }, "★"),
    svg("polyline", { points: path.join(" "), class: "trail" }),
    path.slice(1).map(([x, y]) => svg("circle", { cx: x, cy: y, r: 3, class: "step" })),
    svg("circle", { cx: path[0][0], cy: path[0][1], r: 5, class: "origin" }));
}

function boardsOf(trails, { goal, trails: walked }) {
  const figure = (name, number) => {
    const trail = walked.find((each) => each.board === number);
    return h("figure", {}, board(trails, number, goal, trail), h("figcaption", {},
      h("b", {}, name), goal.main === number && " (main)", ` ${signed(trail.points)}`, trail.complete && " ✓\u00a0done",
      goal.compositions && h("div", { class: "wants" }, "wants", hand(trails, goal.compositions[number]))));
  };
  return h("div", { class: trails.names.length > 1 ? "boards" : "boards single" }, trails.names.map(figure));
}

export const boards = (trails) => [
  quiet(trails.caption, " ", trails.colours.map((name, colour) => h("span", { class: "key" }, chip(trails, colour), name))),
  h("div", { class: trails.names.length > 2 ? "" : "columns" }, trails.seats.map((own, seat) => h("div", {},
    h("h3", {}, seatMark(seat), `Seat ${seat}`, own.goal && `: goal ${own.goal.name}`),
    hand(trails, own.hand),
    own.goal ? boardsOf(trails, own) : quiet("Its goal and trails are private.")))),
];
