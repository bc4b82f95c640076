// The guided first game: what to try next, from how far the person has come.

import { h } from "./dom.js";

function step({ events, seat, suggested }, isConfirming) {
  const made = (kind) => events.some((event) => event.actor === seat && event.kind === kind);
  if (isConfirming) {
    return [made("propose") ? 4 : 3, "Nothing is sent yet. Check what was understood, and what it is worth to you. Then confirm it, or change your words."];
  }
  if (made("propose")) {
    const advice = "Their words and offers hint at what they need. Give them more of that, and keep what you need most.";
    return [4, `${advice} Accept when an offer gains you enough, and never at a loss. A coach will then show what you gave away.`, suggested.move];
  }
  if (made("say")) return [2, "Now make an offer. Say who gets how much of each thing. Start high: you can give way later.", suggested.offer];
  return [1, "Read your briefing: it has your points, which they cannot see. Then tell them what you need most. Talk uses up no offer.", suggested.claim];
}

export function guide(state, isConfirming, type) {
  const [number, advice, example] = step(state, isConfirming);
  return [
    h("h2", {}, `Guide: step ${number} of 4`),
    h("p", {}, advice),
    example && h("p", {}, "Try: ", h("button", { type: "button", class: "link", onclick: () => type(example) }, example)),
  ];
}
