// Where a game is chosen and started, and an open one is found again.

import { ask, latestOnly, query, warn } from "./api.js";
import { counted, dated, fill, h, panel, pressOnce, quiet } from "./dom.js";
import { dropDraftsExcept } from "./drafts.js";
import { against } from "./played.js";

const VOICES = { candid: "They say truly what they need", guarded: "They keep their needs to themselves", lying: "They lie about their needs", "": "They say nothing" };

async function begin(button, terms) {
  if (button.ariaDisabled) return;
  const label = button.textContent;
  warn("");
  fill(button, "Dealing\u2026").ariaDisabled = "true";
  try {
    location.hash = `#/play/${(await ask("play", terms())).token}`;
  } catch (error) {
    fill(button, label).ariaDisabled = null;
    warn(error.message);
  }
}

function firstGame(terms) {
  const button = h("button", { class: "primary", onclick: () => begin(button, () => terms) }, "Play the guided game");
  return panel("New here?",
    h("p", {}, "Share out camping supplies with an agent, by typing. It takes about three minutes, and a guide tells you what to try at each step."),
    h("div", { class: "row" }, button));
}

function openGames(open) {
  const line = ({ token, title, opponents, date, moves }) => h("li", {},
    h("a", { href: `#/play/${token}` }, against(title, opponents)), quiet(`Begun ${dated(date)}. You have made ${counted(moves, "move")}.`));
  return open.length > 0 && panel("Your open games", h("ul", { class: "plain" }, open.map(line)));
}

function newGame(domains) {
  const latest = latestOnly();
  const domain = h("select", { onchange: load, "aria-describedby": "about-game" }, domains.map((each, n) => h("option", { value: n }, each.title)));
  const aboutGame = h("p", { id: "about-game", class: "quiet" });
  const opponents = h("div", { class: "opponents" });
  const seat = h("select", { onchange: seatOpponents });
  const rounds = h("input", { type: "number", min: 2, max: 1000, value: 20, required: true });
  const limit = h("label", {}, "Most offers in a negotiation, by all seats", rounds);
  const voice = h("select", {}, Object.entries(VOICES).map(([value, label]) => h("option", { value }, label)));
  const talk = h("label", {}, "How they talk", voice);
  const button = h("button", { class: "primary" }, "Start");
  let details = null;
  let agents = [];

  async function load() {
    details = null;
    warn("");
    button.ariaDisabled = "true";
    fill(aboutGame, domains[domain.value].about);
    fill(opponents, quiet("Finding the agents that can play it\u2026"));
    await latest(ask(`play/details${query({ domain: domains[domain.value].name })}`), (found) => {
      details = found;
      fill(seat, details.roles.map((role, n) => h("option", { value: n }, `Seat ${n}`, role && `, ${role}`)));
      limit.hidden = rounds.disabled = !details.has_rounds;
      talk.hidden = !details.has_voices;
      seatOpponents();
    });
  }

  function seatOpponents() {
    if (!details) return;
    const others = details.roles.map((_, n) => n).filter((n) => n !== Number(seat.value));
    const before = agents.map(({ value }) => value);
    agents = others.map((_, n) => h("select", { "aria-describedby": `about-${n}` },
      details.agents.map((name) => h("option", { value: name, selected: name === before[n] }, name))));
    const isPlayable = details.agents.length > 0 || !others.length;
    fill(opponents, !isPlayable ? h("p", { class: "note" }, "No agent on offer can play it. Start the server with --agent SPEC.") : agents.map((agent, n) => {
      const about = h("p", { id: `about-${n}`, class: "quiet" });
      const describe = () => (about.textContent = details.summaries[agent.value] ?? "");
      agent.addEventListener("change", describe);
      describe();
      return [h("label", {}, others.length > 1 ? `Opponent in seat ${others[n]}` : "Opponent", agent), about];
    }));
    button.ariaDisabled = isPlayable ? null : "true";
  }

  function start(event) {
    event.preventDefault();
    begin(button, () => ({
      domain: domains[domain.value].name, agent: agents.map(({ value }) => value), seat: Number(seat.value),
      rounds: details.has_rounds ? rounds.valueAsNumber : undefined, voice: voice.value || null,
    }));
  }

  function choose(number) {
    domain.value = number;
    domain.focus();
    load();
  }

  load();
  const form = h("form", { class: "lobby", onsubmit: start },
    h("label", {}, "Game", domain), aboutGame, h("label", {}, "Your seat", seat), opponents, talk, limit, button);
  return { element: panel("Set up a game", form), choose };
}

export async function lobbyPage() {
  const { domains, open, first } = await ask("play");
  dropDraftsExcept(open.map(({ token }) => token));
  const { element, choose } = newGame(domains);
  const entry = ({ title, about }, number) => h("li", {}, h("button", { class: "link", onclick: () => choose(number) }, title), quiet(about));
  return [
    h("h1", {}, "Play with agents"),
    quiet("No seat sees another's secrets. Afterwards you see them all, with what you gave away and any deal that you missed."),
    pressOnce(h("div", { class: "stage even" },
      h("div", { class: "panels" }, openGames(open), firstGame(first), element),
      panel("The games", h("ul", { class: "plain" }, domains.map(entry))))),
  ];
}
