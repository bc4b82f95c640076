// Who won, and where it lost. Every number is the report's, and each leads to the trials behind it.

import { ask, query } from "./api.js";
import { breakable, counted, h, later, quiet, shown, table } from "./dom.js";

const MOST_DOMAINS_NAMED = 5;

const ordinal = (rank) => rank + { one: "st", two: "nd", few: "rd", other: "th" }[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];

const title = (text) => h("h2", { class: "part-title" }, text);

// With as many decimals in every row of a column, so that they line up.
function formatFor(estimates) {
  const largest = Math.max(0, ...estimates.map((each) => Math.abs(each?.mean ?? 0)));
  const digits = largest >= 100 ? 1 : largest >= 10 ? 2 : 3;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" };
  const format = new Intl.NumberFormat("en", options);
  return (value) => format.format(value).replace("-", "\u2212");
}

const interval = ({ low, high }, format) => low !== null && high !== null && `[${format(low)}, ${format(high)}]`;

// A cell of one of the report's tables, with any interval set apart.
function told(text) {
  if (!/^[-+]?\d/.test(text)) return h("span", { class: "name" }, breakable(text));
  const [mean, ...rest] = text.replace(/(^|[[ ])-(?=\d)/g, "$1\u2212").split(/(?= \[)/);
  return h("span", { class: "estimate" }, mean, rest.length > 0 && h("small", {}, rest));
}

function ranking(store, { rank_by: key, criteria, standings, domains, agent_names: names, tables: [summary] }, choose) {
  const criterion = criteria.find((each) => each.key === key);
  const trials = (agent, domain) => `#/${store}/trials${query({ agent, domain, ...worstFirst(criterion) })}`;
  const agentLink = (agent) => h("a", { class: "name", href: trials(agent), title: agent }, breakable(names[agent]));

  const [leader, second] = standings;
  const lost = domains.filter(({ ranks }) => ranks[leader.agent] > 1).sort((a, b) => b.ranks[leader.agent] - a.ranks[leader.agent]);
  const losses = lost.slice(0, MOST_DOMAINS_NAMED).map(({ domain, name, ranks }, n) =>
    [n > 0 && ", ", h("a", { href: trials(leader.agent, domain) }, name), ` (${ordinal(ranks[leader.agent])})`]);
  const lead = second?.metrics_behind[key];
  const isUnsettled = lead && lead.low !== null && lead.low <= 0 && lead.high >= 0;
  const tied = standings.slice(1).filter((_, n) => summary.rows[n + 1][0] === summary.rows[0][0]).map(({ agent }) => names[agent]);
  const doubt = tied.length ? `, level with ${tied.join(", ")}` : isUnsettled && `, but its lead over ${names[second.agent]} may be chance`;
  const answer = leader.metrics[key].mean !== null && h("p", { class: "answer" },
    h("b", {}, names[leader.agent]), " is first", doubt, ". ",
    lost.length > 0 && domains.length > 1 && [`It is beaten on ${shown(lost.length)} of ${counted(domains.length, "domain")}: `, losses, lost.length > losses.length && " and others", "."],
    !lost.length && domains.length > 1 && "It is beaten on no domain.");

  const entrant = ([rank, , ...figures], n) => [h("span", { class: "entrant" }, rank, agentLink(standings[n].agent)), ...figures.map(told)];

  const cell = ({ domain, name, scores, ranks }, agent, format) => {
    const [score, rank] = [scores[agent], ranks[agent]];
    const text = score?.mean == null ? "none" : format(score.mean);
    const label = [`${names[agent]} on ${name}: ${text}`, score && interval(score, format), rank && ordinal(rank)].filter(Boolean).join(" ");
    const link = h("a", { class: rank === 1 ? "score first" : "score", href: trials(agent, domain), title: label, "aria-label": label }, text, " ", rank && h("small", {}, ordinal(rank)));
    link.style.setProperty("--height", rank ? (standings.length - rank) / Math.max(standings.length - 1, 1) : 0);
    return link;
  };
  const rows = domains.map((each) => {
    const format = formatFor(Object.values(each.scores));
    const link = h("a", { class: "name", href: `#/${store}/trials${query({ domain: each.domain })}`, title: each.domain }, breakable(each.name));
    return [link, ...standings.map(({ agent }) => cell(each, agent, format))];
  });

  const options = criteria.map((each) => h("option", { value: each.key, selected: each === criterion }, each.title));
  return [
    answer,
    title("Standings"),
    h("label", { class: "row" }, "Ranked by", h("select", { id: "rank-by", onchange: (event) => choose(event.target.value) }, options)),
    h("section", { class: "standings", "aria-label": "Standings" },
      table(summary.headers.slice(1), summary.rows.map(entrant))),
    quiet(summary.note),
    title(`${criterion.title} by domain`),
    quiet("Darker is a higher place on that domain. Each score opens the trials behind it."),
    h("section", { class: "standings by-domain", "aria-label": "By domain" },
      table(["Domain", ...standings.map(({ agent }) => h("span", { class: "name", title: agent }, breakable(names[agent])))], rows)),
  ];
}

// The order of the trials. They have no column for the standings' advantage, which is made from their gains.
function worstFirst({ columns: [first, second], is_lower_better: descending, key }) {
  if (!first) return { sort: key === "utility" ? "own_utility" : "own_gain", descending };
  const [, measure, seat] = first.match(/^(.*)_(\d+)$/) ?? [];
  return { sort: first === second ? first : `${seat === "0" ? "own" : "partner"}_${measure}`, descending };
}

// A study that is no round robin of negotiations has the leading tables of its report.
function leading(store, { tables, payoffs }) {
  const agents = new Set(payoffs.flatMap(({ standings }) => standings.map(({ agent }) => agent)));
  const cell = (text) => (agents.has(text) ? h("a", { class: "name", href: `#/${store}/trials${query({ agent: text })}` }, breakable(text)) : told(text));
  return tables.map(({ title: text, note, headers, rows }) => [
    title(text),
    note && quiet(note),
    h("section", { class: "standings", "aria-label": text }, table(headers, rows.map((row) => row.map(cell)))),
  ]);
}

export async function standingsPart(store, options, addressRankedBy) {
  const ranked = ask(`stores/${store}/standings${query({ rank_by: options.get("rank_by") })}`);
  const choose = (key) => (location.hash = addressRankedBy(key));
  const show = (found) => (found.standings.length ? ranking(store, found, choose) : leading(store, found));
  const part = later(ranked, show, quiet("Working out the standings."));
  // A first visit does not wait for them. After a control is used it does, so that the control does not move.
  await Promise.race([ranked.catch(() => {}), ...(options.size ? [] : [new Promise((done) => setTimeout(done, 100))])]);
  return part;
}
