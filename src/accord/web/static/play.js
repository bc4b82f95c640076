// A game under way. The server sends only what the person's seat may know.

import { ask, latestOnly, warn } from "./api.js";
import { counted, fill, h, panel, pressOnce, quiet, shown, signed } from "./dom.js";
import { chipDraft, issueDraft } from "./drafts.js";
import { boardsOf, hand } from "./panels/trails.js";
import { eventLine } from "./timeline.js";

const toReplay = ([cell, repetition]) => location.replace(`#/games/${cell}/${repetition}/0`);

// An agent can answer between the two presses of a double press, so its answer is held this long.
const LEAST_WAIT_MS = 500;

function prospect({ gain, range, cost }) {
  if (gain === null) return h("b", {}, "It would go unanswered, and end the game without a deal.");
  const isUncertain = range && range[0] < range[1];
  return [
    h("b", {}, `You would ${gain < -1e-9 ? "lose" : "gain"} ${shown(Math.abs(gain))}${isUncertain ? " on average" : ""}.`),
    isUncertain && ` Your partner's goal decides where from ${signed(range[0])} to ${signed(range[1])}.`,
    cost > 0 && ` The offers would also have cost you ${shown(cost)}.`,
  ];
}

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
    if (cooperative) sentences.push("You also earn from your partner's goals.");
  }
  if (cost) sentences.push(`Each offer costs you both ${shown(cost)}.`);
  if (discount < 1) sentences.push(`With each offer everything is worth less, down to ${shown(discount)} times its worth by the last. The gains shown count that.`);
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
  const propose = h("button", { class: "primary" }, "Offer");
  const leave = h("button", { type: "button", onclick: () => move("withdraw") }, "Walk away");
  const copy = h("button", { type: "button", onclick: () => draft.set(state.offer.codes) }, "Start from their offer");
  const inWords = ({ text, walks }) => (trails ? exchange(state, walks[seat].hand) : text);
  let isWaiting = false;

  function appraise() {
    const refused = (error) => ({ error: error.message });
    latest(ask(`play/${token}/appraisal`, { codes: draft.codes() }).catch(refused), ({ error, ...deal }) => {
      const { walks } = deal;
      fill(worth, error ?? [`Your draft: ${inWords(deal)}. `, prospect(deal)]).className = error ? "note" : "";
      if (trails && walks) fill(boards, hand(trails, walks[seat].hand), boardsOf(trails, seat, walks[seat].trails));
    });
  }

  function show() {
    const { offer, offers_left: left, events } = state;
    const turnBegan = events.findLastIndex((event) => event.actor === seat);
    const argued = events.slice(turnBegan + 1).filter((event) => event.kind === "inform");
    fill(standing,
      argued.map((event) => h("blockquote", {}, event.payload.argument.sentence)),
      h("p", {}, offer ? [`They offer: ${inWords(offer)}. `, prospect(offer)] : "You open."),
      quiet(left > 1 ? `${counted(left, "offer")} left. The last goes unanswered.` : "Another offer would end the game without a deal."));
    accept.hidden = copy.hidden = !offer;
    const who = (actor) => (actor === seat ? "You" : `Seat ${actor}`);
    const own = (event) => {
      const text = trails && event.kind === "propose" ? `offers: ${exchange(state, event.payload.deal[seat])}` : event.text;
      return { ...event, text: event.actor === seat ? text.replace(/^(\w+)s\b/, "$1") : text };
    };
    fill(history, events.filter((event) => event.actor !== null).reverse().map((event) => h("li", {}, eventLine(own(event), who, seat))));
    history.parentElement.hidden = !history.children.length;
  }

  function wait(isOn) {
    isWaiting = isOn;
    for (const button of [accept, propose, leave]) button.ariaDisabled = isOn ? "true" : null;
  }

  async function move(act) {
    if (isWaiting) return;
    wait(true);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_WAIT_MS));
    warn("");
    fill(standing, h("p", {}, "They are thinking\u2026"));
    try {
      const next = await ask(`play/${token}/moves`, { move: state.move, act, codes: draft.codes() });
      await pause;
      if (next.stored) return toReplay(next.stored);
      state = next;
      fill(worth, "Your draft\u2026");
      appraise();
    } catch (error) {
      warn(error.message);
    }
    show();
    wait(false);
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
    pressOnce(h("div", { class: "stage even" },
      h("div", { class: "panels" },
        panel("On the table", standing, h("div", { class: "row" }, accept, copy)),
        panel("Your offer", h("form", { onsubmit: submit }, draft.element, worth,
          h("div", { class: "row" }, propose, leave)))),
      h("div", { class: "panels" }, trails && panel("Your chips and trails under the draft", boards), panel("So far, latest first", history)))),
  ];
  history.tabIndex = 0;
  show();
  draft.set();
  return page;
}
