// The games that a person has played.

import { ask, query } from "./api.js";
import { pager, tabs } from "./browse.js";
import { breakable, counted, dated, h, quiet, signed, table } from "./dom.js";
import { standingsPart } from "./standings.js";

const OUTCOMES = { agreement: "A deal", withdrawal: "Walked away", timeout: "Out of offers", failure: "It failed" };

// A voice is part of an agent's spec, as in bayes:voice=candid.
const plainly = (spec) => spec.replace(/[:,]voice=(\w+)$/, " ($1)");

export const withAgents = (agents) => [...new Set(agents)].map(plainly).join(" and ");

export const against = (title, opponents) => (opponents.length ? `${title}, with ${withAgents(opponents)}` : title);

export async function playedPage(options) {
  const [offset, kept] = [Number(options.get("offset")), { rank_by: options.get("rank_by") }];
  const found = await ask(`stores/games/played${query({ offset })}`);
  const row = ({ path, title, opponents, date, outcome, gain }) => [
    h("a", { class: "name", href: `#/games/${path}` }, breakable(against(title, opponents))),
    dated(date), OUTCOMES[outcome] ?? "Played out", gain === null ? "" : signed(gain),
  ];
  return [
    h("h1", {}, "Your games"),
    tabs("games", "Overview"),
    quiet(counted(found.total, "game"), ", the latest first."),
    h("div", { class: "played" }, table(["game", "finished", "how it ended", "your gain"], found.rows.map(row))),
    pager("games", kept, offset, found),
    await standingsPart("games", options, (key) => `#/games${query({ offset: offset || null, rank_by: key })}`),
  ];
}
