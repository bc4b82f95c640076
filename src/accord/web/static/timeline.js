// The list of events, with one chosen. Only those near the chosen one are in the page.

import { fill, h, seatMark, shown, signed } from "./dom.js";

const WINDOW = 200;

// A seat is sent its own gain alone. A missing gain is of a seat that cannot meet the deal.
export const gainsInWords = (gains) => gains.map((gain) => (gain === null ? "cannot" : signed(gain))).join(" / ");

export const eventLine = ({ who, mark, text, is_private: isPrivate, gains }) => [
  h("span", {}, who !== null && [seatMark(mark), h("b", {}, who), " "], text, isPrivate && [" ", h("span", { class: "tag" }, "private")]),
  gains && h("span", { class: "gains" }, gainsInWords(gains)),
];

export function timeline({ events }, show) {
  const last = events.length - 1;
  const list = h("ol", { class: "events", role: "listbox", tabindex: 0, "aria-label": "Events", onkeydown: onKey });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Event", oninput: () => go(slider.valueAsNumber) });
  const place = h("span", { class: "quiet" });
  let chosen = 0;
  let first = null;

  function go(number) {
    chosen = Math.max(0, Math.min(number, last));
    if (first === null || chosen < first || chosen >= first + WINDOW) {
      first = Math.max(0, Math.min(chosen - WINDOW / 2, events.length - WINDOW));
      fill(list, events.slice(first, first + WINDOW).map((event, n) => item(event, first + n)));
    }
    list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    const current = list.children[chosen - first];
    current.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", current.id);
    slider.value = chosen;
    place.textContent = `${shown(chosen + 1)} of ${shown(events.length)}`;
    requestAnimationFrame(() => reveal(current));
    show(chosen);
  }

  // Not scrollIntoView, which would move the whole page too.
  function reveal({ offsetTop, offsetHeight }) {
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  }

  function item(event, number) {
    const attributes = { id: `event-${number}`, role: "option", "aria-selected": "false", class: event.is_private ? "private" : event.kind === "stage" && "heading" };
    return h("li", { ...attributes, onclick: () => go(number) }, eventLine(event));
  }

  function onKey(event) {
    const to = {
      ArrowUp: chosen - 1, ArrowLeft: chosen - 1, ArrowDown: chosen + 1, ArrowRight: chosen + 1,
      PageUp: chosen - 10, PageDown: chosen + 10, Home: 0, End: last,
    }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(to);
  }

  const step = (text, label, by) => h("button", { "aria-label": label, onclick: () => go(chosen + by) }, text);
  const controls = h("div", { class: "transport" }, step("‹", "Previous event", -1), slider, step("›", "Next event", 1), place);
  return { element: h("section", { class: "timeline", "aria-label": "Timeline" }, controls, list), go };
}
