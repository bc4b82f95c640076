// Every string becomes a text node, so nothing that users or models wrote is read as markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((each) => each || each === 0));
  return element;
}

export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const panel = (title, ...children) =>
  h("section", { class: "panel", "aria-label": title }, h("h2", {}, title), children);

// As in the style sheet.
export const isNarrow = () => matchMedia("(max-width: 50rem)").matches;

export const quiet = (...children) => h("p", { class: "quiet" }, children);

// A header is its content, or { content, order } where it says how the rows are sorted.
export function table(headers, rows) {
  const cell = (value) => h("td", { class: typeof value === "number" ? "number" : typeof value === "string" && /\S{14}/.test(value) && "long" }, shown(value));
  const isNumber = (column) => rows.some((row) => typeof row[column] === "number");
  const head = headers.map((header, column) =>
    h("th", { scope: "col", class: isNumber(column) && "number", "aria-sort": header?.order }, header?.content ?? header));
  const body = rows.map((row) => h("tr", {}, row.map(cell)));
  return h("div", { class: "wide" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

export function shown(value) {
  if (typeof value === "boolean") return String(value);
  if (typeof value !== "number") return value ?? "";
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 1 } : { maximumSignificantDigits: 3 };
  return (Math.abs(value) < 1e-9 ? 0 : value).toLocaleString("en", digits).replace("-", "\u2212");
}

// A spec or a path, which may then wrap between its parts.
export const breakable = (text) => text.split(/(?<=[:,/=_])(?=\S)/).map((part, n) => [n > 0 && h("wbr"), part]);

export const signed = (value) => (value > 1e-9 ? "+" : "") + shown(value);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const dated = (iso) => new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const counted = (count, noun) => `${shown(count)} ${noun}${count === 1 ? "" : "s"}`;

// A seat has a shape as well as a colour.
export const seatMark = (seat) => h("span", { class: `mark seat-${seat % 4}`, "aria-hidden": "true" }, "●■▲◆"[seat % 4]);

// Within a sentence. A seat that has no name of its own goes by its number.
export const called = (names, seat) => (names[seat] ?? `Seat ${seat}`).replace(/^Seat (?=\d+$)/, "seat ");

// Within the element, the second click of a double click, and a key that is held down, press no button.
export function pressOnce(element) {
  const ignore = (isRepeat) => (event) => {
    if (!isRepeat(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  element.addEventListener("click", ignore(({ detail, target }) => detail > 1 && target.closest("button")), true);
  element.addEventListener("keydown", ignore(({ repeat, key }) => repeat && key === "Enter"), true);
  return element;
}

export function bar(share, kind = "") {
  const filled = h("span", { class: kind });
  filled.style.width = percent(Math.max(0, Math.min(1, share)));
  return h("span", { class: "bar" }, h("span", { class: "track" }, filled), percent(share));
}

// A part of a page that takes longer than the rest. If it fails, the rest still stands.
export function later(request, make, meanwhile) {
  const element = h("div", { "aria-busy": "true" }, meanwhile);
  const show = (content) => fill(element, content).removeAttribute("aria-busy");
  request.then((answer) => show(make(answer))).catch((error) => show(h("p", { class: "note" }, error.message)));
  return element;
}
