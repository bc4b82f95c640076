// A game under way. The server sends only what the person's seat may know.

import { ask, latestOnly, warn } from "./api.js";
import { controls } from "./controls.js";
import { fill, h, panel, pressOnce, quiet } from "./dom.js";
import { draftOf, dropDraft, keepDraft } from "./drafts.js";
import { guide } from "./guide.js";
import { presented } from "./panels/presented.js";
import { withAgents } from "./played.js";
import { prospect } from "./prospect.js";
import { readingBox } from "./reading.js";
import { eventLine } from "./timeline.js";

// An answer can come between the two presses of a double press, so the buttons rest for this long.
const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
const MOST_LETTERS = 10000;

function introduction({ who, summary, seat, seats, negotiation }) {
  const others = seats.filter((_, other) => other !== seat);
  const own = who === `Seat ${seat}` ? `seat ${seat}` : who;
  const place = negotiation?.title ? `. ${negotiation.title}: you take seat ${negotiation.seat}` : "";
  return [`You are ${own}${place}`, summary && `, ${summary}`, ".", others.length > 0 && ` You play with ${withAgents(others)}.`];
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

// Paragraphs are apart by an empty line, and each item of a list starts with a dash.
function briefingOf(text) {
  const block = (paragraph) => {
    const [lead, ...items] = `\n${paragraph}`.split("\n- ");
    return [lead.trim() && h("p", {}, lead.trim()), items.length > 0 && h("ul", {}, items.map((item) => h("li", {}, item)))];
  };
  return text.split("\n\n").map(block);
}

export async function playPage(token) {
  const toReplay = ([cell, repetition]) => {
    dropDraft(token);
    location.replace(`#/games/${cell}/${repetition}/0`);
  };
  let state = await ask(`play/${token}`);
  if (state.stored) return toReplay(state.stored);
  const [latest, kept] = [latestOnly(), draftOf(token)];
  const [intro, rules, moves, own] = [h("p"), quiet(), h("div", { class: "panels moves" }), h("div", { class: "panels" })];
  const [standing, worth] = [h("div", { "aria-live": "polite", tabindex: -1 }), h("p", { "aria-live": "polite" })];
  const [briefing, guidance] = [h("div"), h("section", { class: "panel guide", "aria-label": "Guide", "aria-live": "polite" })];
  const history = h("ol", { class: "events", tabindex: 0 });
  const words = h("textarea", { id: "words", rows: 3, maxlength: MOST_LETTERS, oninput: () => understood(null), onkeydown: onKey }, kept.words);
  const wordsLabel = h("label", { for: "words", class: "quiet" });
  const copy = h("button", { type: "button", onclick: () => draftOffer(state.offer.codes) }, "Start from their offer");
  const box = readingBox({
    confirm: ({ act }) => move(act, [], { is_typed: true }),
    adjust: (codes) => {
      cancel();
      draftOffer(codes);
      offering.button.focus();
    },
    say: () => move("say", formOf("say").draft.codes()),
    cancel,
  });
  let [forms, offering, laidOut, isWaiting, resting, confirming] = [[], null, null, false, null, null];

  const formOf = (name) => forms.find((form) => form.name === name);
  const maySpeak = () => state.choices.some((choice) => choice.is_speech && choice.is_open);
  const keep = () => keepDraft(token, { layout: laidOut, codes: forms.map(({ draft }) => draft.codes()), words: words.value });

  function cancel() {
    understood(null);
    words.focus();
  }

  function type(text) {
    words.value = text;
    keep();
    cancel();
  }

  function draftOffer(codes) {
    offering.draft.set(codes);
    keep();
    appraise();
  }

  function appraise() {
    const refused = (error) => ({ error: error.message });
    latest(ask(`play/${token}/appraisal`, { codes: offering.draft.codes() }).catch(refused), ({ error, panels, ...deal }) => {
      fill(worth, error ?? [`Your draft: ${deal.text}. `, prospect(deal)]).className = error ? "note" : "";
      fill(own, presented(panels ?? state.panels));
    });
  }

  function understood(reading) {
    confirming = box.show(reading, maySpeak());
    if (state.guided) fill(guidance, guide(state, Boolean(confirming), type));
  }

  function onKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !state.is_understood) return;
    event.preventDefault();
    send();
  }

  async function send() {
    if (!words.value.trim()) return words.focus();
    const [number, text] = [state.move, words.value];
    warn("");
    const reading = await ask(`play/${token}/readings`, { move: number, text }).catch((error) => warn(error.message));
    await resting;
    if (!reading || number !== state.move || text !== words.value) return;
    if (reading.act === "say") return move("say", formOf("say").draft.codes());
    understood(reading);
    (confirming ?? words).focus();
    if (confirming) rest(pause());
  }

  // Only when the choices differ, as in a new stage, so that a turn disturbs neither a draft nor the focus.
  function layOut() {
    const { choices, negotiation, is_understood: isUnderstood } = state;
    const layout = JSON.stringify([negotiation, choices.map(({ name, fields }) => [name, fields])]);
    if (layout === laidOut) return;
    laidOut = layout;
    const formAt = (choice, number) => (isUnderstood && choice.name === "say" ? formFor({ ...choice, label: "Send" }, number, send) : formFor(choice, number, move));
    forms = choices.map(formAt);
    if (layout === kept.layout) forms.forEach(({ draft }, n) => draft.set(kept.codes[n]));
    offering = negotiation && formOf("propose");
    const isAnswer = ({ name }) => negotiation && (name === "accept" || name === "reject");
    const placeOf = (choice, form) => (choice.is_speech ? "speech" : isAnswer(choice) ? "answers" : form.row ? "forms" : "buttons");
    const at = (place) => forms.filter((form, n) => placeOf(choices[n], form) === place).map(({ element }) => element);
    const row = (...children) => h("div", { class: "row" }, children);
    const speech = h("div", { class: "speech" }, wordsLabel, words, at("speech"), box.element);
    if (!offering?.row) return fill(moves, panel("Your turn", standing, at("forms"), speech, row(at("answers"), at("buttons"))));
    offering.row.before(worth);
    offering.row.append(...at("buttons"));
    offering.element.addEventListener("input", appraise);
    fill(moves, state.guided && guidance, panel("On the table", standing, row(at("answers"), copy)), panel("Your words", speech), panel("Your offer", at("forms")));
  }

  function show() {
    const { offer, events, seat, seats, choices, situation, negotiation, is_understood: isUnderstood } = state;
    const hadFocus = moves.contains(document.activeElement);
    layOut();
    const isOpen = (name, n) => (name === "say" && isUnderstood) || (choices[n].is_open && !(name === "accept" && offer?.objection));
    forms.forEach(({ element, name }, n) => (element.hidden = !isOpen(name, n)));
    copy.hidden = !offer?.codes;
    fill(wordsLabel, isUnderstood ? "Type what you need, an offer, or your answer. You confirm any move before it counts."
      : !maySpeak() ? "Any words to go with your move" : negotiation ? "Words to go with your next move, or to say alone" : "Your words");
    words.placeholder = (isUnderstood && state.suggested.offer) || "";
    understood(null);
    fill(intro, introduction(state));
    fill(rules, state.rules);
    fill(briefing, briefingOf(state.briefing)).parentElement.hidden = !state.briefing;
    const turnBegan = events.findLastIndex((event) => (event.actor === seat && event.kind !== "say") || event.kind === "start");
    const said = negotiation ? events.slice(turnBegan + 1).filter((event) => !event.is_private || event.kind === "say") : [];
    const quoted = ({ actor, who, payload }, text = payload.argument?.sentence ?? payload.text) => typeof text === "string" && h("blockquote", {}, h("b", {}, actor === seat ? "You: " : seats.length > 2 ? `${who}: ` : "They: "), text);
    fill(standing,
      said.map((event) => quoted(event)),
      negotiation && h("p", {}, offer ? [`They offer: ${offer.text}. `, prospect(offer)] : "You open."),
      said.at(-1)?.actor === seat && quiet("They do not answer. It is still your turn."),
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
    for (const button of [confirming, ...forms.map((form) => form.button)].filter(Boolean)) button.ariaDisabled = isOn ? "true" : null;
  }

  function rest(until) {
    wait(true);
    resting = until.then(() => wait(false));
  }

  async function move(act, codes, how = {}) {
    if (isWaiting) return;
    wait(true);
    const [paused, wasTyped, sent] = [pause(), box.element.contains(document.activeElement), words.value];
    warn("");
    fill(standing, h("p", {}, "They are thinking\u2026"));
    try {
      const next = await ask(`play/${token}/moves`, { move: state.move, act, codes, text: sent, ...how });
      if (next.stored) return toReplay(next.stored);
      state = next;
      if (words.value === sent) words.value = "";
      fill(worth, "Your draft\u2026");
    } catch (error) {
      warn(error.message);
    }
    if (wasTyped) words.focus();
    show();
    keep();
    rest(paused);
  }

  moves.addEventListener("input", keep);
  const told = h("div", { class: "panels" }, own, panel("So far, latest first", history));
  const page = [h("h1", {}, state.title), intro, rules, pressOnce(h("div", { class: "stage even game" }, panel("Your briefing", briefing), moves, told))];
  show();
  return page;
}
