// Chooses the page from the address, so that each one can be bookmarked.

import { ask, latestOnly, warn } from "./api.js";
import { STORES, cellsPage, gamesPage, trialsPage } from "./browse.js";
import { breakable, fill, h, quiet } from "./dom.js";
import { lobbyPage } from "./lobby.js";
import { playPage } from "./play.js";
import { playedPage } from "./played.js";
import { replayPage } from "./replay.js";
import { reportPage } from "./report.js";
import { takeToken, tokenPage } from "./token.js";
import { allTrialsPage } from "./trials.js";

const NAMED_PAGES = new Map([["trials", allTrialsPage], ["report", reportPage]]);

const main = document.querySelector("main");
const latest = latestOnly();

async function pageAt(hash) {
  const [path, search] = hash.replace(/^#\/?/, "").split("?");
  const stores = await ask("stores");
  const [first, ...rest] = path ? path.split("/") : [stores.study ? "study" : "play"];
  const titles = stores.single_game ? { ...STORES, study: "Replay" } : STORES;
  const links = { ...Object.fromEntries(Object.entries(titles).filter(([name]) => stores[name])), play: "Play" };
  const link = ([name, title]) => h("a", { href: `#/${name}`, "aria-current": name === first && "page" }, title);
  fill(document.querySelector("nav"), Object.entries(links).map(link));
  if (first === "play") return rest.length ? playPage(encodeURIComponent(rest[0])) : lobbyPage();
  // Without the store's mark, so that a reload shows the game that has replaced this one.
  if (first === "study" && stores.single_game && !rest.length) rest.push("0", "0", "0");
  if (first === "games" && !rest.length) return playedPage(new URLSearchParams(search));
  const named = NAMED_PAGES.get(rest.join("/"));
  const page = named ?? [cellsPage, trialsPage, gamesPage, replayPage][rest.length];
  if (!Object.hasOwn(STORES, first) || !page) throw new Error("There is no such page.");
  return page(first, ...(named ? [] : rest.map(encodeURIComponent)), new URLSearchParams(search));
}

function route() {
  const focused = document.activeElement?.id;
  const slow = setTimeout(() => fill(main, quiet("Working on it. A large study takes a moment to read, and the first game or replay compiles some code.")), 600);
  warn("");
  main.setAttribute("aria-busy", "true");
  const refusal = (error) => (error.cause === 401 ? tokenPage(route) : [h("h1", {}, "That cannot be shown"), h("p", {}, error.message)]);
  const coming = pageAt(location.hash).catch(refusal).finally(() => clearTimeout(slow));
  latest(coming, (page) => {
    fill(main, page).removeAttribute("aria-busy");
    const heading = main.querySelector("h1");
    if (!heading) return;
    fill(heading, breakable(heading.textContent)).tabIndex = -1;
    document.title = `${heading.textContent} · Accord`;
    const again = focused && document.getElementById(focused);
    (again || heading).focus({ preventScroll: true });
    if (again) again.scrollIntoView({ block: "nearest", inline: "center" });
    else scrollTo(0, 0);
  });
}

addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => warn(event.reason.message));
takeToken();
route();
