// What was understood of a typed message. Words never bind: a move is made only by its button.

import { fill, h } from "./dom.js";
import { prospect } from "./prospect.js";

const CONFIRMATIONS = {
  propose: ["You would offer", "Confirm offer"],
  accept: ["You would accept", "Confirm acceptance"],
  reject: ["You would turn their offer down", "Confirm refusal"],
  withdraw: ["You would walk away without a deal", "Confirm walking away"],
};

// `actions` has confirm(reading), adjust(codes), say() and cancel().
export function readingBox(actions) {
  const element = h("div", { class: "reading", role: "status" });
  const button = (label, onclick, kind) => h("button", { type: "button", class: kind, onclick }, label);

  // Returns the button that confirms, if there is something to confirm.
  function show(reading, maySay) {
    const sayOnly = maySay && button("Send as words only", actions.say);
    if (!reading?.act) {
      fill(element, reading && [h("p", {}, reading.question), h("div", { class: "row" }, sayOnly)]);
      return null;
    }
    const [lead, label] = CONFIRMATIONS[reading.act];
    const confirm = button(label, () => actions.confirm(reading), "primary");
    const adjust = reading.act === "propose" && reading.deal.codes && button("Adjust it", () => actions.adjust(reading.deal.codes));
    fill(element,
      h("p", {}, lead, reading.deal ? [`: ${reading.deal.text}. `, prospect(reading.deal)] : "."),
      h("div", { class: "row" }, confirm, adjust, sayOnly, button("Cancel", actions.cancel)));
    return confirm;
  }

  return { element, show };
}
