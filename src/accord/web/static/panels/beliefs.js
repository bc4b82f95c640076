// What each seat believed of its partner, beside the truth.

import { bar, called, fill, h, panel, percent, quiet, seatMark, shown, table } from "../dom.js";

const MOST_ROWS = 7;

const numbers = (stated) => (stated && typeof stated === "object" ? Object.entries(stated).filter(([, value]) => typeof value === "number") : []);

function goals(stated, truth) {
  const ranked = numbers(stated).sort((a, b) => b[1] - a[1]);
  const kept = ranked.filter(([name], rank) => rank < MOST_ROWS || name === truth?.goal);
  const isKnown = ranked.some(([name]) => name === truth?.goal);
  const row = ([name, chance]) => [name, bar(chance), ...(isKnown ? [name === truth.goal ? h("b", {}, "✓\u00a0true") : ""] : [])];
  return ranked.length > 0 && [
    table(["goal", "believed", ...(isKnown ? ["truth"] : [])], kept.map(row)),
    kept.length < ranked.length && quiet(`${ranked.length - kept.length} that are no likelier are left out.`),
    truth && !isKnown && quiet("These are its own conjectures, and none need be the truth."),
  ];
}

function weights({ weights: stated, favourite }, truth) {
  const ranked = numbers(stated).sort((a, b) => b[1] - a[1]).slice(0, 2 * MOST_ROWS);
  const cell = (weight, best, kind) => [bar(weight ?? 0, kind), best != null && h("div", { class: "quiet" }, `likes ${shown(best)}`)];
  const row = ([name, weight]) => [name, cell(weight, favourite?.[name]), ...(truth?.weights ? [cell(truth.weights[name], truth.favourite?.[name], "true")] : [])];
  return ranked.length > 0 && table(["issue", "believed weight", ...(truth?.weights ? ["true weight"] : [])], ranked.map(row));
}

function kinds(stated) {
  const ranked = numbers(stated).sort((a, b) => b[1] - a[1]).slice(0, MOST_ROWS);
  return ranked.length > 0 && quiet("The kind of partner: ", ranked.map(([name, chance]) => `${name} ${percent(chance)}`).join(", "), ".");
}

// What a seat believes that its partner believes of it, beside its own truth.
function secondOrder(stated, truth, title) {
  const tables = [goals(stated?.goals, truth), weights(stated ?? {}, truth)];
  return tables.some(Boolean) && [
    h("h3", {}, title), tables,
    typeof stated.accuracy === "number" && quiet(`That picture of it would be ${percent(stated.accuracy)} accurate, where 50% is chance.`),
  ];
}

export function beliefsPanel({ events, seats, names, truths }) {
  const isStated = ({ kind, payload }) => kind === "beliefs" && numbers(payload.goals ?? payload.weights).length > 0;
  const stated = events.map((event, at) => ({ ...event, at })).filter(isStated);
  const person = seats.indexOf("person");
  const title = person < 0 ? `Beliefs${truths ? " beside the truth" : ""}` : "What it believed about you";
  if (!stated.length) {
    const none = quiet("It stated no beliefs about your goal in this game.");
    return person >= 0 && truths?.[person] ? { element: panel(title, none), show() {} } : null;
  }
  const body = h("div", { class: "columns" });

  function show(number) {
    const latest = new Map();
    for (const { at, actor, payload, partner: known } of stated) {
      const partner = known ?? payload.partner ?? 1 - actor;
      if (at <= number) latest.set(`${actor} ${partner}`, { actor, partner, payload });
    }
    const each = ([, { actor, partner, payload }]) => h("div", {},
      h("h3", {}, seatMark(actor), `${names[actor]} about ${called(names, partner)}`),
      goals(payload.goals, truths?.[partner]), weights(payload, truths?.[partner]), kinds(payload.kinds),
      secondOrder(payload.thinks_of_me, truths?.[actor], `What ${called(names, actor)} thinks that ${called(names, partner)} believes of it`));
    fill(body, latest.size ? [...latest].sort().map(each) : quiet("None stated yet."));
  }

  return { element: panel(title, body), show };
}
