// The controls for the parts of an act. Each has a value, which is a code unless it is written out.

import { h } from "./dom.js";
import { chip } from "./panels/trails.js";

function list({ labels }, id) {
  const input = h("select", { id }, labels.map((label, code) => h("option", { value: code }, label)));
  return { input, get: () => Number(input.value), set: (code) => (input.value = code) };
}

function slider({ labels, reversed }, id) {
  const flipped = (code) => (reversed ? labels.length - 1 - code : code);
  const beside = h("span", { class: "split" });
  const get = () => flipped(input.valueAsNumber);
  const tell = () => (beside.textContent = input.ariaValueText = labels[get()]);
  const input = h("input", { id, type: "range", min: 0, max: labels.length - 1, oninput: tell });
  const set = (code) => {
    input.value = flipped(code);
    tell();
  };
  return { input, beside, get, set };
}

function number({ first, last, step }, id) {
  const input = h("input", { id, type: "number", min: Math.min(first, last), max: Math.max(first, last), step: Math.abs(step), required: true });
  const get = () => (input.checkValidity() ? Math.round((input.valueAsNumber - first) / step) : -1);
  return { input, get, set: (code) => (input.value = first + code * step) };
}

function text({ hint }, id) {
  const input = h("textarea", { id, rows: 3, placeholder: hint, spellcheck: "false" });
  return { input, get: () => input.value, set: (written) => (input.value = written) };
}

const none = ({ start }) => ({ get: () => start, set() {} });

const WIDGETS = { list, slider, number, text, none };

export function controls(fields, prefix) {
  const made = fields.map((field, n) => (Object.hasOwn(WIDGETS, field.widget) ? WIDGETS[field.widget] : list)(field, `${prefix}-${n}`));
  const row = ({ input, beside }, n) => input && h("div", { class: beside ? "part" : "part issue" },
    h("label", { for: input.id }, fields[n].chip && chip(fields[n].chip, fields[n].chip.colour), fields[n].name), input, beside);
  const set = (codes) => made.forEach((control, n) => control.set(codes[n]));
  set(fields.map(({ start }) => start));
  return { element: made.map(row), codes: () => made.map((control) => control.get()), set };
}
