// Each character's mental-state graph: places, then agents, then objects.

import { fill, h, panel, percent, quiet, seatMark, svg } from "../dom.js";

const [WIDTH, ROW, BOX, MOST_LETTERS] = [600, 34, 128, 19];
const COLUMNS = { place: 0, agent: 1, object: 2 };
const CORNERS = { place: 0, agent: 12, object: 4 };

const cut = (text) => (text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}\u2026` : text);
const relationOf = ({ relation, chance }) => (chance === undefined ? relation : `${relation} ${percent(chance)}`);

function drawing(nodes, edges) {
  // Loose objects go on the far side of their place, so that no edge passes behind an agent.
  const isLoose = ({ name, kind }) => kind === "object" && !edges.some(({ target }) => target === name)
    && edges.some(({ source, target }) => source === name && nodes.find((node) => node.name === target).kind === "place");
  const columns = [[], [], [], []];
  for (const node of nodes) columns[isLoose(node) ? 0 : COLUMNS[node.kind] + 1].push(node);
  const filled = columns.filter((column) => column.length);
  const height = Math.max(...filled.map((column) => column.length), 3) * ROW * (filled.length < 4 ? 1.6 : 1);
  const width = Math.max(WIDTH, filled.length * 205);
  const places = new Map(filled.flatMap((column, x) => column.map((node, y) =>
    [node.name, { x: BOX / 2 + 2 + (x * (width - BOX - 40)) / Math.max(filled.length - 1, 1), y: ((y + 0.5) * height) / column.length }])));
  const ends = (edge) => {
    const [from, to] = [places.get(edge.source), places.get(edge.target)];
    const side = Math.sign(to.x - from.x);
    return [from.x + ((side || 1) * BOX) / 2, from.y, to.x - ((side || -1) * BOX) / 2, to.y, side];
  };
  const line = (edge) => {
    const [x1, y1, x2, y2, side] = ends(edge);
    const bend = side ? `L${x2} ${y2}` : `C${x1 + 40} ${y1} ${x2 + 40} ${y2} ${x2} ${y2}`;
    return svg("path", { d: `M${x1} ${y1}${bend}`, class: edge.chance === undefined ? "edge" : "edge believed", "marker-end": "url(#arrow)" });
  };
  const label = (edge) => {
    const [x1, y1, x2, y2, side] = ends(edge);
    const along = edge.relation === "is in" ? 0.35 : edge.chance === undefined ? 0.3 : 0.55;
    return svg("text", { x: side ? x1 + along * (x2 - x1) : x1 + 24, y: y1 + along * (y2 - y1) + 3, class: "relation" }, relationOf(edge));
  };
  const box = ({ name, kind }) => {
    const { x, y } = places.get(name);
    return [svg("rect", { x: x - BOX / 2, y: y - 12, width: BOX, height: 24, rx: CORNERS[kind], class: `node ${kind}` }),
      svg("text", { x, y: y + 4, "text-anchor": "middle" }, cut(name), svg("title", {}, name))];
  };
  return svg("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" }, svg("path", { d: "M0 0L8 4L0 8z" })),
    edges.map(line), edges.map(label), nodes.map(box));
}

export function graphPanel({ events, seats }) {
  const isGraph = ({ kind, payload }) => kind === "graph" && Array.isArray(payload.nodes);
  if (!("scene" in events[0].payload)) return null;
  const body = h("div");

  function mind(name, seat, past) {
    const graphs = past.filter((event) => isGraph(event) && event.actor === seat).map((event) => event.payload);
    if (!graphs.length) return null;
    const { nodes, edges } = graphs.at(-1);
    const drawn = new Set(nodes.filter(({ kind }) => kind in COLUMNS).map((node) => node.name));
    const believed = past.findLast(({ kind, actor }) => kind === "beliefs" && actor === seat)?.payload.edges ?? [];
    const facts = [...edges.filter(({ source, target }) => drawn.has(source) && drawn.has(target)), ...believed];
    const words = (edge) => `${edge.source} ${relationOf(edge)} ${edge.target}`;
    const [before, now] = [graphs.at(-2) ?? { edges }, { edges }].map((graph) => graph.edges.map(words));
    const changes = [...before.filter((fact) => !now.includes(fact)).map((fact) => `DEL ${fact}`), ...now.filter((fact) => !before.includes(fact)).map((fact) => `ADD ${fact}`)];
    const persona = nodes.find((node) => edges.some(({ source, target }) => source === name && target === node.name) && node.kind === "persona");
    return h("div", {},
      h("h3", {}, seatMark(seat), `In the mind of ${name}`), persona && quiet(persona.text),
      h("div", { class: "wide" }, drawing(nodes.filter((node) => drawn.has(node.name)), facts)),
      changes.length > 0 && quiet(`Latest change: ${changes.join("; ")}.`),
      h("details", {}, h("summary", {}, "The graph in words"), h("ul", {}, facts.map((edge) => h("li", {}, words(edge))))));
  }

  function show(number) {
    const minds = seats.map((name, seat) => mind(name, seat, events.slice(0, number + 1))).filter(Boolean);
    fill(body, minds.length ? minds : quiet("No graph is built yet."));
  }

  return { element: panel("Mental-state graph", body), show };
}
