// A store's cells, a cell's trials, and the games of a trial.

import { ask, query } from "./api.js";
import { breakable, counted, h, quiet, shown, table } from "./dom.js";
import { standingsPart } from "./standings.js";

export const STORES = { study: "Study", games: "Your games" };

const MOST_COLUMNS = 12;

export const heading = (key) => key.replaceAll("_", " ");

const written = (label) => (typeof label === "string" ? label : JSON.stringify(label));

export const isSeat = (key) => /^agent_\d+$/.test(key);

// It has every label that can tell two cells apart. A parameter is already in the spec that it fills.
export function titleOf(labels) {
  const { domain, questions, agent, trial, ...rest } = labels;
  const agents = agent ? [agent] : Object.keys(rest).filter(isSeat).map((key) => rest[key]);
  const isTold = ([key, value]) => value !== null && !isSeat(key) && !(agents.length && key.startsWith("param_"));
  const term = ([key, value]) => `${heading(key.replace(/^param_/, ""))} ${written(value)}`;
  const subject = [agents.join(agents.length > 2 ? ", " : " and "), domain ?? questions].filter(Boolean).join(" on ");
  return [trial, subject, ...Object.entries(rest).filter(isTold).map(term)].filter(Boolean).join(", ");
}

export function tabs(store, current) {
  const link = ([path, name]) => h("a", { id: `tab-${name}`, href: `#/${store}${path}`, "aria-current": name === current && "page" }, name);
  return h("nav", { class: "tabs", "aria-label": STORES[store] }, [["", "Overview"], ["/trials", "Trials"], ["/report", "Report"]].map(link));
}

export function crumbs(store, cell, position, repetition) {
  const steps = [[STORES[store], store], [position === null ? "A former cell" : `Cell ${position}`, cell], [`Trial ${repetition}`, repetition]];
  const known = steps.filter(([, part]) => part !== undefined);
  const link = ([name], n) => h("a", { href: `#/${known.slice(0, n + 1).map(([, part]) => part).join("/")}` }, name);
  return h("nav", { class: "crumbs", "aria-label": "Back to" }, known.map(link));
}

export function pager(path, values, offset, { total, page }) {
  if (total <= page) return null;
  const link = (text, to, isThere) =>
    isThere && h("a", { id: `to-${text}`, href: `#/${path}${query({ ...values, offset: to || null })}` }, text);
  const last = Math.floor((total - 1) / page) * page;
  return h("nav", { class: "pager", "aria-label": "Pages" },
    link("First", 0, offset > 0), link("Previous", Math.max(offset - page, 0), offset > 0),
    h("span", {}, `${shown(offset + 1)} to ${shown(Math.min(offset + page, total))} of ${shown(total)}`),
    link("Next", offset + page, offset < last), link("Last", last, offset < last));
}

function finder(label, attributes, go) {
  const input = h("input", attributes);
  const submit = (event) => {
    event.preventDefault();
    location.hash = go(input.value);
  };
  return h("form", { class: "row", onsubmit: submit }, h("label", {}, label, input), h("button", {}, "Go"));
}

export async function cellsPage(store, options) {
  const [search, offset] = [options.get("search") ?? "", Number(options.get("offset"))];
  const kept = { search, rank_by: options.get("rank_by") };
  const address = (changes) => `#/${store}${query({ ...kept, ...changes })}`;
  const found = await ask(`stores/${store}${query({ search, offset })}`);
  const standings = await standingsPart(store, options, (key) => address({ rank_by: key }));
  const keys = [...new Set(found.rows.flatMap((row) => Object.keys(row.labels)))];
  const anyFailed = found.rows.some((row) => row.failed);
  const rows = found.rows.map(({ address: cell, position, labels, trials, failed }) => [
    h("a", { href: `#/${store}/${cell}` }, `Cell ${position}`),
    ...keys.map((key) => (typeof labels[key] === "number" ? labels[key] : h("span", { class: "name" }, breakable(written(labels[key] ?? ""))))),
    trials,
    ...(anyFailed ? [failed ? h("a", { href: `#/${store}/${cell}?failed=true` }, `${shown(failed)} failed`) : ""] : []),
  ]);
  return [
    h("h1", {}, found.title),
    tabs(store, "Overview"),
    quiet(counted(found.trials, "trial"), found.trials < found.planned && ` of ${shown(found.planned)} so far`, "."),
    standings,
    h("h2", { class: "part-title" }, "Cells"),
    finder("Find cells", { id: "search", type: "search", value: search }, (text) => address({ search: text })),
    rows.length ? table(["cell", ...keys.map(heading), "trials", ...(anyFailed ? ["failed"] : [])], rows) : h("p", {}, "No cell matches."),
    pager(store, kept, offset, found),
  ];
}

function results(found, first, link) {
  const names = new Set(found.rows.flatMap((row) => Object.keys(row.metrics)));
  const isFilled = (key) => key !== "game" && found.rows.some((row) => row.metrics[key] != null);
  const keys = [...names].filter(isFilled).slice(0, MOST_COLUMNS);
  const errors = found.rows.some((row) => row.error) ? ["error"] : [];
  const rows = found.rows.map((row) => [link(row), ...keys.map((key) => row.metrics[key]), ...errors.map(() => row.error)]);
  return table([first, ...keys.map(heading), ...errors], rows);
}

export async function trialsPage(store, cell, options) {
  const [failed, offset] = [options.has("failed"), Number(options.get("offset"))];
  const path = `${store}/${cell}`;
  const found = await ask(`stores/${path}${query({ offset, failed })}`);
  const link = ({ repetition, games }) =>
    h("a", { href: `#/${path}/${repetition}${games > 1 ? "" : "/0"}` }, `Trial ${repetition}`, games > 1 && `: ${shown(games)} games`);
  return [
    crumbs(store),
    h("h1", {}, titleOf(found.labels)),
    quiet(counted(found.total, failed ? "failed trial" : "trial"), ".", found.rows.some((row) => row.games > 1) && " Each row shows a trial's first game."),
    found.position === null && h("p", { class: "note" }, "The study has changed, and no longer counts this cell."),
    found.total > found.page && finder("Trial number", { type: "number", min: 0, required: true }, (number) => `#/${path}/${number}/0`),
    results(found, "trial", link),
    pager(path, { failed }, offset, found),
  ];
}

export async function gamesPage(store, cell, repetition, options) {
  const [path, offset] = [`${store}/${cell}/${repetition}`, Number(options.get("offset"))];
  const found = await ask(`stores/${path}${query({ offset })}`);
  return [
    crumbs(store, cell, found.position),
    h("h1", {}, titleOf(found.labels)),
    quiet(`Trial ${repetition} has ${counted(found.total, "game")}.`),
    results(found, "game", ({ game }) => h("a", { href: `#/${path}/${game}` }, `Game ${game}`)),
    pager(path, {}, offset, found),
  ];
}
