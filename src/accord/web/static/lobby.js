// The form that starts a game.

import { ask, latestOnly, query, warn } from "./api.js";
import { fill, h, pressOnce, quiet } from "./dom.js";

export async function lobbyPage() {
  const { domains } = await ask("play");
  const latest = latestOnly();
  const domain = h("select", { onchange: load }, domains.map((each, n) => h("option", { value: n }, each.title)));
  const opponents = h("div", { class: "opponents" });
  const seat = h("select", { onchange: seatOpponents });
  const rounds = h("input", { type: "number", min: 2, max: 1000, value: 20, required: true });
  const limit = h("label", {}, "Most offers in a negotiation, by all seats", rounds);
  const button = h("button", { class: "primary" }, "Start");
  let details = null;
  let agents = [];

  async function load() {
    details = null;
    warn("");
    button.ariaDisabled = "true";
    fill(opponents, quiet("Finding the agents that can play it\u2026"));
    await latest(ask(`play/details${query({ domain: domains[domain.value].name })}`), (found) => {
      details = found;
      fill(seat, details.roles.map((role, n) => h("option", { value: n }, `Seat ${n}`, role && `, ${role}`)));
      limit.hidden = rounds.disabled = !details.has_rounds;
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

  async function start(event) {
    event.preventDefault();
    if (button.ariaDisabled) return;
    warn("");
    fill(button, "Dealing\u2026").ariaDisabled = "true";
    try {
      const terms = { domain: domains[domain.value].name, agent: agents.map(({ value }) => value), seat: Number(seat.value) };
      if (details.has_rounds) terms.rounds = rounds.valueAsNumber;
      location.hash = `#/play/${(await ask("play", terms)).token}`;
    } catch (error) {
      fill(button, "Start").ariaDisabled = null;
      warn(error.message);
    }
  }

  load();
  return [
    h("h1", {}, "Play with agents"),
    quiet("No seat sees another's secrets. Afterwards you see them all, with what the agents believed about you, and any deal that you missed."),
    pressOnce(h("form", { class: "lobby", onsubmit: start }, h("label", {}, "Game", domain), h("label", {}, "Your seat", seat), opponents, limit, button)),
  ];
}
