// Each seat's contributions or vote, and the public board.

import { fill, h, panel, quiet, seatMark, table } from "../dom.js";

export function societyPanel({ events, seats }) {
  if (!("game" in events[0].payload)) return null;
  const body = h("div");

  function show(number) {
    const past = events.slice(0, number + 1);
    const moves = past.filter(({ kind }) => kind === "contribution" || kind === "vote");
    const rounds = [...new Set(moves.map(({ payload }) => payload.round))];
    const move = (seat, round) => moves.find(({ actor, payload }) => actor === seat && payload.round === round)?.payload;
    const row = (name, seat) => [[seatMark(seat), name ? `${seat}, ${name}` : `${seat}`], ...rounds.map((round) => move(seat, round)?.amount ?? move(seat, round)?.text)];
    const posts = past.filter(({ kind }) => kind === "post" || kind === "introduction").slice(-seats.length);
    fill(body,
      table(["seat", ...rounds.map((round) => (moves[0].kind === "vote" ? "vote" : `round ${round}`))], seats.map(row)),
      h("h3", {}, "Latest on the public board"),
      posts.length ? posts.map(({ actor, payload }) => h("blockquote", {}, seatMark(actor), h("b", {}, `Seat ${actor}: `), payload.text)) : quiet("Nothing yet."));
  }

  return { element: panel("The table", body), show };
}
