"""How long a person waits for the reply to what they type, in Chromium, with no language model.

Run it from the repository root on an idle machine: python -m benchmarks.replies
With --cold, each server starts with no compiled code.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

GAMES = [
    ("Campsite", "bayes"),
    ("Books, hats and balls", "bayes"),
    ("Issues with random weights", "bayes"),
    ("Energy Trails, on four boards", "tom:order=2"),
]
TURNS = 4

# In the page, so that the driver's polling is not counted.
_PRESS_AND_WAIT = """([button, watched]) => new Promise((done) => {
  const started = performance.now();
  const finish = () => done((performance.now() - started) / 1000);
  new MutationObserver(finish).observe(document.querySelector(watched), { childList: true });
  addEventListener("hashchange", finish);
  button.click();
})"""
_HISTORY, _READING = "ol.events", ".reading"


def press(page: Page, name: str, watched: str) -> float:
    button = page.get_by_role("button", name=name, exact=True)
    button.click(trial=True)
    return page.evaluate(_PRESS_AND_WAIT, [button.element_handle(), watched])


def replies(page: Page) -> Iterator[float]:
    """To a question, to a typed offer with what was understood, and to its confirmation."""
    words = page.locator("#words")
    offer = words.get_attribute("placeholder")
    for _ in range(TURNS):
        words.fill("What matters most to you?")
        yield press(page, "Send", _HISTORY)
        words.fill(offer)
        yield press(page, "Send", _READING)
        yield press(page, "Confirm offer", _HISTORY)
        if "#/games" in page.url:
            return


def play(browser: Browser, game: str, agent: str, is_cold: bool) -> tuple[float, list[float]]:
    """On a new server: the seconds to deal the game, and those of each reply."""
    command = [sys.executable, "-m", "accord", "serve", "--port", "0", "--seed", "1", "--json"]
    with TemporaryDirectory() as folder:
        env = os.environ | ({"NUMBA_CACHE_DIR": folder} if is_cold else {})
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as server:
            try:
                page = browser.new_page()
                page.set_default_timeout(180_000)
                page.goto(json.loads(server.stdout.readline())["url"])
                page.get_by_role("combobox", name="Game").select_option(label=game)
                page.get_by_label("Opponent").select_option(agent)
                started = time.perf_counter()
                page.get_by_role("button", name="Start").click()
                page.wait_for_selector("#words")
                return time.perf_counter() - started, list(replies(page))
            finally:
                server.terminate()


def main() -> None:
    print("| Game | Opponent | Dealing | First offer's reply | Median reply | Slowest |")
    print("|---|---|---|---|---|---|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for game, agent in GAMES:
            dealing, seconds = play(browser, game, agent, "--cold" in sys.argv)
            figures = (seconds[2], statistics.median(seconds), max(seconds))
            cells = " | ".join(f"{each:.2f} s" for each in figures)
            print(f"| {game} | `{agent}` | {dealing:.1f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
