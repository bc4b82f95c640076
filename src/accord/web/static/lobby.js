// The form that starts a game.

import { ask, warn } from "./api.js";
import { fill, h, pressOnce, quiet } from "./dom.js";

export async function lobbyPage() {
  const { domains, summaries } = await ask("play");
  const domain = h("select", { onchange: offer }, domains.map((each, n) => h("option", { value: n }, each.title)));
  const agent = h("select", { onchange: describe, "aria-describedby": "about" });
  const about = h("p", { id: "about", class: "quiet" });
  const seat = h("select");
  const rounds = h("input", { type: "number", min: 2, max: 1000, value: 20, required: true });
  const button = h("button", { class: "primary" }, "Start");

  function offer() {
    const { agents, roles } = domains[domain.value];
    const before = agent.value;
    fill(agent, agents.map((name) => h("option", { value: name, selected: name === before }, name)));
    fill(seat, roles.map((role, n) => h("option", { value: n }, `Seat ${n}`, role && `, ${role}`, n === 0 && " (opens)")));
    describe();
  }

  function describe() {
    about.textContent = summaries[agent.value] ?? "";
  }

  async function start(event) {
    event.preventDefault();
    if (button.ariaDisabled) return;
    warn("");
    fill(button, "Dealing\u2026").ariaDisabled = "true";
    try {
      const terms = { domain: domains[domain.value].name, agent: agent.value, seat: Number(seat.value), rounds: rounds.valueAsNumber };
      location.hash = `#/play/${(await ask("play", terms)).token}`;
    } catch (error) {
      fill(button, "Start").ariaDisabled = null;
      warn(error.message);
    }
  }

  offer();
  return [
    h("h1", {}, "Negotiate with an agent"),
    quiet("Neither of you sees the other's goal. Afterwards you see what it believed about you, and the deal that you missed."),
    pressOnce(h("form", { class: "lobby", onsubmit: start },
      h("label", {}, "Game", domain), h("label", {}, "Opponent", agent), about,
      h("label", {}, "Your seat", seat), h("label", {}, "Most offers, by both sides", rounds), button)),
  ];
}
