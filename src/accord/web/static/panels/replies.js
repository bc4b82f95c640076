// The tree of replies behind one decision of a language agent.

import { bar, fill, h, panel, quiet, seatMark } from "../dom.js";

const KINDS = ["reply", "tally", "unusable", "retry", "trimmed"];

// A decision's events stand together, and belong to one seat.
function decisions(events) {
  const found = [];
  events.forEach((event, at) => {
    if (!KINDS.includes(event.kind) || typeof event.payload.node !== "string") return;
    const last = found.at(-1)?.at(-1);
    if (last?.at !== at - 1 || last.actor !== event.actor) found.push([]);
    found.at(-1).push({ ...event, at });
  });
  return found;
}

function grow(notes) {
  const node = (name) => ({ name, notes: [], children: new Map() });
  let root = node("");
  for (const note of notes) {
    let place = root;
    for (const name of note.payload.node.split("/").filter(Boolean)) {
      if (!place.children.has(name)) place.children.set(name, node(name));
      place = place.children.get(name);
    }
    place.notes.push(note);
  }
  while (!root.notes.length && root.children.size === 1) {
    const [only] = root.children.values();
    root = { ...only, name: root.name ? `${root.name}, ${only.name}` : only.name };
  }
  return root;
}

function said({ kind, text, payload, at }, number) {
  if (at > number) return h("p", { class: "quiet" }, "yet to come");
  const likelihoods = Object.entries(payload.likelihoods ?? {}).sort((a, b) => b[1] - a[1]);
  return h("div", { class: "reply", "aria-current": at === number && "true" },
    kind === "reply" ? payload.choice ?? payload.text : text,
    payload.cut_off && h("span", { class: "tag" }, "cut off"),
    payload.refused && quiet(`Refused: ${payload.refused}`),
    likelihoods.map(([option, chance]) => h("div", { class: "option" }, bar(chance), h("span", {}, option))));
}

const branch = ({ name, notes, children }, number) => h("li", {},
  h("b", {}, name || "answer"), notes.map((note) => said(note, number)),
  children.size > 0 && h("ul", {}, [...children.values()].map((child) => branch(child, number))));

export function repliesPanel({ events }) {
  const all = decisions(events);
  if (!all.length) return null;
  const body = h("div");

  function show(number) {
    const notes = all.findLast(([first]) => first.at <= number);
    if (!notes) return fill(body, quiet("No model has been asked yet."));
    const [{ actor }] = notes;
    fill(body, h("h3", {}, seatMark(actor), `Seat ${actor}`), h("ul", { class: "tree" }, branch(grow(notes), number)));
  }

  return { element: panel("Tree of replies", body), show };
}
