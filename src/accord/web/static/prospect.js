// What a deal would bring the person who reads it.

import { h, shown, signed } from "./dom.js";

export function prospect({ gain, points, range, cost, objection }) {
  if (objection) return h("b", {}, `Your seat cannot accept it: ${objection}.`);
  if (gain === null) return h("b", {}, "It would go unanswered, and end the game without a deal.");
  const isUncertain = range && range[0] < range[1];
  return [
    Math.abs(points - gain) > 1e-9 && `It is worth ${shown(points)} to you. `,
    h("b", {}, `You would ${gain < -1e-9 ? "lose" : "gain"} ${shown(Math.abs(gain))}${isUncertain ? " on average" : ""}.`),
    isUncertain && ` Your partner's goal decides where from ${signed(range[0])} to ${signed(range[1])}.`,
    cost > 0 && ` The offers would also have cost you ${shown(cost)}.`,
  ];
}
