// The controls with which a person puts a deal together. A deal is a code for each of its parts.

import { h, shown } from "./dom.js";
import { chip } from "./panels/trails.js";

// The codes of a chip deal are seat 0's counts, and the person sets their own.
export function chipDraft({ trails, seat }, changed) {
  const pool = trails.colours.map((_, colour) => trails.start[0][colour] + trails.start[1][colour]);
  const flipped = (counts) => counts.map((count, colour) => (seat === 0 ? count : pool[colour] - count));
  const inputs = pool.map((most, colour) =>
    h("input", { id: `part-${colour}`, type: "range", min: 0, max: most, value: trails.start[seat][colour], oninput: update }));
  const outputs = pool.map(() => h("span", { class: "split" }));

  function update() {
    inputs.forEach(({ valueAsNumber: own }, colour) => {
      outputs[colour].textContent = `you ${own}, they ${pool[colour] - own}`;
    });
    changed();
  }

  const rows = trails.colours.map((name, colour) =>
    pool[colour] > 0 && h("div", { class: "part" }, h("label", { for: `part-${colour}` }, chip(trails, colour), name), inputs[colour], outputs[colour]));
  return {
    element: rows,
    codes: () => flipped(inputs.map((input) => input.valueAsNumber)),
    set(codes = trails.start[0]) {
      flipped(codes).forEach((count, colour) => (inputs[colour].value = count));
      update();
    },
  };
}

export function issueDraft({ issues }, changed) {
  const inputs = issues.map(({ values, worth, low, high }, part) => {
    const attributes = { id: `part-${part}`, oninput: changed };
    if (!values) return h("input", { ...attributes, type: "number", min: low, max: high, required: true });
    const option = (value, code) => h("option", { value: code }, shown(value), worth && ` (worth ${shown(worth[code])} to you)`);
    return h("select", attributes, values.map(option));
  });
  const best = ({ worth }) => worth?.reduce((top, each, code) => (each > worth[top] ? code : top), 0) ?? 0;
  return {
    element: issues.map(({ name }, part) => h("div", { class: "part issue" }, h("label", { for: `part-${part}` }, name), inputs[part])),
    codes: () => inputs.map((input, part) => Number(input.value) - (issues[part].low ?? 0)),
    set(codes = issues.map(best)) {
      codes.forEach((code, part) => (inputs[part].value = code + (issues[part].low ?? 0)));
      changed();
    },
  };
}
