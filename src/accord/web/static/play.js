// A game under way. The server sends only what the person's seat may know.

import { ask, latestOnly, warn } from "./api.js";
import { controls } from "./controls.js";
import { fill, h, panel, pressOnce, quiet, shown, signed } from "./dom.js";
import { presented } from "./panels/presented.js";
import { eventLine } from "./timeline.js";

const toReplay = ([cell, repetition]) => location.replace(`#/games/${cell}/${repetition}/0`);

// An agent can answer between the two presses of a double press, so its answer is held this long.
const LEAST_WAIT_MS = 500;
const MOST_LETTERS = 10000;

function prospect({ gain, range, cost, objection }) {
  if (objection) return h("b", {}, `Your seat cannot accept it: ${objection}.`);
  if (gain === null) return h("b", {}, "It would go unanswered, and end the game without a deal.");
  const isUncertain = range && range[0] < range[1];
  return [
    h("b", {}, `You would ${gain < -1e-9 ? "lose" : "gain"} ${shown(Math.abs(gain))}${isUncertain ? " on average" : ""}.`),
    isUncertain && ` Your partner's goal decides where from ${signed(range[0])} to ${signed(range[1])}.`,
    cost > 0 && ` The offers would also have cost you ${shown(cost)}.`,
  ];
}

function introduction({ who, summary, seat, seats, negotiation }) {
  const others = [...new Set(seats.filter((_, other) => other !== seat))];
  const own = who === `Seat ${seat}` ? `seat ${seat}` : who;
  const place = negotiation?.title ? `. ${negotiation.title}: you take seat ${negotiation.seat}` : "";
  return [`You are ${own}${place}`, summary && `, ${summary}`, ".", others.length > 0 && ` You play with ${others.join(", ")}.`];
}

// A choice's form, which keeps its values from turn to turn.
function formFor({ name, label, fields }, number, move) {
  const draft = controls(fields, `part-${number}`);
  const submit = (event) => {
    event.preventDefault();
    move(name, draft.codes());
  };
  if (!draft.element.some(Boolean)) {
    const button = h("button", { type: "button", class: name === "accept" && "primary", onclick: submit }, label);
    return { name, draft, button, element: button };
  }
  const button = h("button", { class: "primary" }, label);
  const row = h("div", { class: "row" }, button);
  return { name, draft, button, row, element: h("form", { onsubmit: submit }, draft.element, row) };
}

export async function playPage(token) {
  let state = await ask(`play/${token}`);
  if (state.stored) return toReplay(state.stored);
  const latest = latestOnly();
  const [intro, rules, moves, own] = [h("p"), quiet(), h("div", { class: "panels" }), h("div", { class: "panels" })];
  const [standing, worth] = [h("div", { "aria-live": "polite", tabindex: -1 }), h("p", { "aria-live": "polite" })];
  const history = h("ol", { class: "events", tabindex: 0 });
  const words = h("textarea", { id: "words", rows: 2, maxlength: MOST_LETTERS });
  const wordsLabel = h("label", { for: "words", class: "quiet" });
  const copy = h("button", { type: "button", onclick: copyOffer }, "Start from their offer");
  let [forms, offering, laidOut, isWaiting] = [[], null, null, false];

  function copyOffer() {
    offering.draft.set(state.offer.codes);
    appraise();
  }

  function appraise() {
    const refused = (error) => ({ error: error.message });
    latest(ask(`play/${token}/appraisal`, { codes: offering.draft.codes() }).catch(refused), ({ error, panels, ...deal }) => {
      fill(worth, error ?? [`Your draft: ${deal.text}. `, prospect(deal)]).className = error ? "note" : "";
      fill(own, presented(panels ?? state.panels));
    });
  }

  // Only when the choices differ, as in a new stage, so that a turn disturbs neither a draft nor the focus.
  function layOut() {
    const { choices, negotiation } = state;
    const layout = JSON.stringify([negotiation, choices.map(({ name, fields }) => [name, fields])]);
    if (layout === laidOut) return;
    laidOut = layout;
    forms = choices.map((choice, number) => formFor(choice, number, move));
    offering = negotiation && forms.find(({ name }) => name === "propose");
    const isAnswer = ({ name }) => negotiation && (name === "accept" || name === "reject");
    const placeOf = (choice, form) => (choice.is_speech ? "speech" : isAnswer(choice) ? "answers" : form.row ? "forms" : "buttons");
    const at = (place) => forms.filter((form, n) => placeOf(choices[n], form) === place).map(({ element }) => element);
    const row = (...children) => h("div", { class: "row" }, children);
    const speech = h("div", { class: "speech" }, wordsLabel, words, at("speech"));
    if (!offering?.row) return fill(moves, panel("Your turn", standing, at("forms"), speech, row(at("answers"), at("buttons"))));
    offering.row.before(worth);
    offering.row.append(...at("buttons"));
    offering.element.addEventListener("input", appraise);
    fill(moves, panel("On the table", standing, row(at("answers"), copy)), panel("Your offer", at("forms"), speech));
  }

  function show() {
    const { offer, events, seat, choices, situation, negotiation } = state;
    const hadFocus = moves.contains(document.activeElement);
    layOut();
    forms.forEach(({ element, name }, n) => (element.hidden = !choices[n].is_open || (name === "accept" && Boolean(offer?.objection))));
    copy.hidden = !offer?.codes;
    const speech = choices.find((choice) => choice.is_speech && choice.is_open);
    fill(wordsLabel, !speech ? "Any words to go with your move" : negotiation ? "Words to go with your next move, or to say alone" : "Your words");
    fill(intro, introduction(state));
    fill(rules, state.rules);
    const turnBegan = events.findLastIndex((event) => event.actor === seat || event.kind === "start");
    const said = negotiation ? events.slice(turnBegan + 1).map(({ payload }) => payload.argument?.sentence ?? payload.text) : [];
    fill(standing,
      said.filter((each) => typeof each === "string").map((each) => h("blockquote", {}, each)),
      negotiation && h("p", {}, offer ? [`They offer: ${offer.text}. `, prospect(offer)] : "You open."),
      situation && h("p", { class: negotiation && "quiet" }, situation));
    const line = (event) => h("li", {}, eventLine(event.actor === seat ? { ...event, who: `${event.who} (you)` } : event));
    fill(history, events.filter(({ kind }) => kind !== "start").reverse().map(line));
    history.parentElement.hidden = !history.children.length;
    if (offering) appraise();
    else fill(own, presented(state.panels));
    if (hadFocus && !(moves.contains(document.activeElement) && document.activeElement.checkVisibility())) standing.focus();
  }

  function wait(isOn) {
    isWaiting = isOn;
    for (const { button } of forms) button.ariaDisabled = isOn ? "true" : null;
  }

  async function move(act, codes) {
    if (isWaiting) return;
    wait(true);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_WAIT_MS));
    warn("");
    fill(standing, h("p", {}, "They are thinking\u2026"));
    try {
      const next = await ask(`play/${token}/moves`, { move: state.move, act, codes, text: words.value });
      await pause;
      if (next.stored) return toReplay(next.stored);
      state = next;
      words.value = "";
      fill(worth, "Your draft\u2026");
    } catch (error) {
      warn(error.message);
    }
    show();
    wait(false);
  }

  const page = [
    h("h1", {}, state.title), intro, rules,
    pressOnce(h("div", { class: "stage even" }, moves, h("div", { class: "panels" }, own, panel("So far, latest first", history)))),
  ];
  show();
  return page;
}
