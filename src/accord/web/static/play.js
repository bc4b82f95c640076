// A game under way. The server sends only what the person's seat may know.

import { ask, latestOnly, warn } from "./api.js";
import { counted, fill, h, panel, quiet, shown } from "./dom.js";
import { chipDraft, issueDraft } from "./drafts.js";
import { boardsOf, hand } from "./panels/trails.js";
import { eventLine } from "./timeline.js";

const toReplay = ([cell, repetition]) => location.replace(`#/games/${cell}/${repetition}/0`);

const prospect = (gain) => h("b", {}, `You would ${gain < 0 ? "lose" : "gain"} ${shown(Math.abs(gain))}.`);

function exchange({ trails, seat }, own) {
  const moved = (sign) => own.map((count, colour) => [sign * (count - trails.start[seat][colour]), trails.colours[colour]])
    .filter(([count]) => count > 0).map((each) => each.join(" ")).join(", ") || "nothing";
  return `you give ${moved(-1)} and get ${moved(1)}`;
}

function rules({ trails, seat, reservation, discount, offer_cost: cost }) {
  const sentences = [`Gains are over the ${shown(reservation)} that you get without a deal.`];
  if (trails) {
    const { scores, goals, cooperative } = trails;
    sentences.push("You walk from the centre, and each step spends a chip of that tile's colour.");
    sentences.push(goals[seat].tile
      ? `Reaching the star earns ${scores.goal}, each step short of it costs ${scores.step}, and a chip left over earns ${scores.chip}.`
      : `Each board wants some colours. A wanted step earns ${scores.step}, all of them ${scores.goal} more (${scores.main} on your main board), and a chip left over ${scores.chip}.`);
    sentences.push("Your best trails are found for you.");
    if (cooperative) sentences.push("You also earn from your partner's goals, which your gains count at their average.");
  }
  if (cost) sentences.push(`Each offer costs you both ${shown(cost)}.`);
  if (discount < 1) sentences.push(`By the last offer, everything is worth only ${shown(discount)} of that.`);
  return quiet(sentences.join(" "));
}

export async function playPage(token) {
  let state = await ask(`play/${token}`);
  if (state.stored) return toReplay(state.stored);
  const { seat, seats, trails } = state;
  const latest = latestOnly();
  const [standing, worth, boards, history] = [h("div", { "aria-live": "polite" }), h("p", { "aria-live": "polite" }), h("div"), h("ol", { class: "events" })];
  const draft = (trails ? chipDraft : issueDraft)(state, appraise);
  const accept = h("button", { type: "button", class: "primary", onclick: () => move("accept") }, "Accept");
  const copy = h("button", { type: "button", onclick: () => draft.set(state.offer.codes) }, "Start from their offer");
  const inWords = ({ text, walks }) => (trails ? exchange(state, walks[seat].hand) : text);
  let isWaiting = false;

  function appraise() {
    const refused = (error) => ({ error: error.message });
    latest(ask(`play/${token}/appraisal`, { codes: draft.codes() }).catch(refused), ({ error, text, gain, walks }) => {
      fill(worth, error ?? [`Your draft: ${inWords({ text, walks })}. `, prospect(gain)]);
      if (trails && walks) fill(boards, hand(trails, walks[seat].hand), boardsOf(trails, seat, walks[seat].trails));
    });
  }

  function show() {
    const { offer, offers_left: left, events } = state;
    const turnBegan = events.findLastIndex((event) => event.actor === seat);
    const argued = events.slice(turnBegan + 1).filter((event) => event.kind === "inform");
    fill(standing,
      argued.map((event) => h("blockquote", {}, event.payload.argument.sentence)),
      h("p", {}, offer ? [`They offer: ${inWords(offer)}. `, prospect(offer.gain)] : "You open."),
      quiet(left > 1 ? `${counted(left, "offer")} left. The last goes unanswered.` : "Another offer would end the game without a deal."));
    accept.hidden = copy.hidden = !offer;
    const who = (actor) => (actor === seat ? "You" : `Seat ${actor}`);
    const own = (event) => {
      const text = trails && event.kind === "propose" ? `offers: ${exchange(state, event.payload.deal[seat])}` : event.text;
      return { ...event, text: event.actor === seat ? text.replace(/^(\w+)s\b/, "$1") : text };
    };
    fill(history, events.filter((event) => event.actor !== null).reverse().map((event) => h("li", {}, eventLine(own(event), who))));
    history.parentElement.hidden = !history.children.length;
  }

  async function move(act) {
    if (isWaiting) return;
    isWaiting = true;
    warn("");
    fill(standing, h("p", {}, "They are thinking\u2026"));
    try {
      const next = await ask(`play/${token}/moves`, { move: state.move, act, codes: draft.codes() });
      if (next.stored) return toReplay(next.stored);
      state = next;
      show();
    } catch (error) {
      show();
      warn(error.message);
    } finally {
      isWaiting = false;
    }
  }

  const submit = (event) => {
    event.preventDefault();
    move("propose");
  };
  const opponent = seats.find((_, other) => other !== seat);
  const page = [
    h("h1", {}, state.title),
    h("p", {}, `You are seat ${seat}`, state.role && `, ${state.role}`, trails && `, with the goal ${trails.goals[seat].name}`, `. Your opponent is ${opponent}.`),
    rules(state),
    h("div", { class: "stage even" },
      h("div", { class: "panels" },
        panel("On the table", standing, h("div", { class: "row" }, accept, copy)),
        panel("Your offer", h("form", { onsubmit: submit }, draft.element, worth,
          h("div", { class: "row" }, h("button", { class: "primary" }, "Offer"),
            h("button", { type: "button", onclick: () => move("withdraw") }, "Walk away"))))),
      h("div", { class: "panels" }, trails && panel("Your chips and trails under the draft", boards), panel("So far, latest first", history))),
  ];
  history.tabIndex = 0;
  show();
  draft.set();
  return page;
}
