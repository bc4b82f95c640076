// The token of the address that the server printed.
// It is kept in local storage, which belongs to one port. A cookie would go to every port of 127.0.0.1.

import { h, quiet } from "./dom.js";

const KEY = "accord-token";
let held = null;

function keep(token) {
  held = token;
  try {
    localStorage.setItem(KEY, token);
    held = null;
  } catch {
    // The browser forbids storage, so the token lasts until the page is reloaded.
  }
}

export function token() {
  try {
    return held ?? localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

// Out of the address bar, so that an address which is saved or passed on does not carry it.
export function takeToken() {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  keep(given);
  history.replaceState(null, "", location.pathname + location.hash);
}

export function tokenPage(retry) {
  const input = h("input", { type: "password", autocomplete: "off", required: true });
  const submit = (event) => {
    event.preventDefault();
    keep(input.value.split("token=").at(-1).match(/[\w-]*/)[0]);
    retry();
  };
  return [
    h("h1", {}, "This page needs its token"),
    quiet("accord serve prints an address with a new token each time it starts. Paste that address to go on to this page."),
    h("form", { class: "row", onsubmit: submit }, h("label", {}, "Address or token", input), h("button", { class: "primary" }, "Open")),
  ];
}
