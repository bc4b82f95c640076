// How it ended, beside what full information would have reached.

import { h, signed } from "../dom.js";

const OUTCOMES = { agreement: "The deal", withdrawal: "A seat walked away", timeout: "The offers ran out" };

export function verdict({ verdict: { outcome, made, mediator, better, discounted }, seats }) {
  const person = seats.indexOf("person");
  const gain = (value, seat) => h("span", { class: "gain" }, seat === person ? "You gain " : `Seat ${seat} gains `, h("b", {}, signed(value)), " ");
  const card = (title, deal, remark) => h("div", {}, h("h2", {}, title), deal.gains.map(gain), h("p", {}, deal.text), remark && h("p", { class: "quiet" }, remark));
  const none = h("div", {}, h("h2", {}, "The deal you missed"), h("b", {}, "None"), h("p", { class: "quiet" }, "You could not gain more unless another seat gained less."));
  return h("section", { class: "cards", "aria-label": "Result" },
    card(OUTCOMES[outcome], made, discounted && "All gains are shown before the discount for time."),
    person >= 0 && (better ? card("The deal you missed", better, "Your best, at no cost to anyone else.") : none),
    mediator && card("The mediator's deal", mediator, "The Nash deal, with every goal known."));
}
