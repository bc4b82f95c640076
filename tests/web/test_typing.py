"""A newcomer's way through the browser: the guided game, drafts, open games and past ones."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.web.browsing import look, region, visiting
from tests.web.material import MARKUP, serving

CAMPSITE = "casino:first=water+food+firewood,second=firewood+food+water"
ISSUES = "linear:issues=2,values=3"
SALE = """
kind = "issues"
issues = {price = {real = [0, 10]}}
profiles.seller.points.price = {ends = [0, 100]}
profiles.buyer.points.price = {ends = [100, 0]}
"""
OFFER = "I take 3 water and 2 food, and you get the rest."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "sale.toml").write_text(SALE)
    offered = "--domain", folder / "sale.toml", "--domain", CAMPSITE, "--domain", ISSUES
    with serving(folder, "--seed", 1, *offered) as server:
        yield server


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as page:
        yield page


def opened(site, domain=CAMPSITE, **terms):
    terms = {"domain": domain, "agent": "hardliner", "voice": "candid"} | terms
    return f"play/{site.ask('play', terms)['token']}"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def send(page, text):
    expect(button(page, "Send")).to_be_enabled()
    page.locator("#words").fill(text)
    page.keyboard.press("Enter")


def test_the_guided_game_is_typed_to_its_end(page):
    expect(region(page, "The games")).to_contain_text("Share out food, water and firewood")
    look(page, "new lobby")
    button(page, "Play the guided game").click()
    guide, table = region(page, "Guide"), region(page, "On the table")
    expect(region(page, "Your briefing")).to_contain_text("5 for each one that you get")
    for step in (1, 2):
        expect(guide).to_contain_text(f"step {step} of 4")
        look(page, f"guide {step}")
        guide.get_by_role("button").click()
        button(page, "Send").click()
    expect(guide).to_contain_text("step 3 of 4")
    expect(table).to_contain_text("They:")
    look(page, "guide 3")
    button(page, "Confirm offer").click()
    expect(guide).to_contain_text("step 4 of 4")
    expect(table).to_contain_text("They offer: you get")
    look(page, "guide 4")
    send(page, "Deal, I accept.")
    expect(page.get_by_role("status")).to_contain_text("You would accept")
    promised = re.search(r"(?:gain|lose) (\d+)", page.get_by_role("status").inner_text())
    button(page, "Confirm acceptance").click()
    expect(page.locator("h1")).to_have_text("Campsite, with bayes (candid)")
    assert region(page, "Result").locator(".gain b").first.inner_text()[1:] == promised[1]
    coach = region(page, "Coach: what you gave away")
    expect(coach).to_contain_text("of your secret.")
    expect(coach.get_by_role("listitem").first).to_contain_text("You claimed to care much")
    look(page, "coached")
    page.get_by_role("link", name="Your games").first.click()
    latest = page.locator(".played tbody tr").first
    expect(latest).to_contain_text(
        re.compile(rf"Campsite, with bayes.*{date.today().year}.*A deal")
    )
    look(page, "past games")


def test_words_bind_only_once_they_are_confirmed(page, site):
    path = opened(site)
    page.goto(f"{site.url}#/{path}")
    reading = page.get_by_role("status")
    send(page, "I walk away.")
    expect(reading).to_contain_text("You would walk away")
    button(page, "Cancel").click()
    send(page, OFFER)
    expect(reading).to_contain_text("you get 2 Food, 3 Water; they get 1 Food, 3 Firewood")
    expect(reading).to_contain_text("It is worth 23 to you. You would gain 18.")
    page.locator("#words").press_sequentially("!")
    expect(reading).to_be_empty()
    send(page, f"{OFFER} {MARKUP}")
    button(page, "Adjust it").click()
    expect(region(page, "Your offer")).to_contain_text("Your draft: you get 2 Food, 3 Water")
    assert site.ask(path)["move"] == 0
    button(page, "Offer").click()
    expect(region(page, "So far, latest first")).to_contain_text(MARKUP)
    send(page, "I walk away.")
    button(page, "Confirm walking away").click()
    expect(region(page, "Coach: what you gave away")).to_contain_text(MARKUP)


def test_an_open_game_is_found_again_with_its_draft(page, site):
    path = opened(site, ISSUES)
    page.goto(f"{site.url}#/{path}")
    page.get_by_label("issue-1").select_option("2")
    page.get_by_label("issue-0").select_option("0")
    send(page, "How about issue-0: v1?")
    expect(page.get_by_role("status")).to_contain_text("issue-1")
    look(page, "question")
    page.get_by_role("link", name="Play").click()
    page.reload()
    expect(region(page, "Your open games")).to_contain_text("with hardliner (candid)")
    look(page, "open games")
    region(page, "Your open games").get_by_role("link").first.click()
    expect(page.locator("#words")).to_have_value("How about issue-0: v1?")
    expect(region(page, "Your offer")).to_contain_text("Your draft: issue-0: v0, issue-1: v2")
    button(page, "Walk away").click()
    expect(region(page, "Result")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage)") == ["accord-token"]
    assert path.removeprefix("play/") not in [each["token"] for each in site.ask("play")["open"]]


def test_a_reading_plays_nothing_and_answers_only_a_real_offer(site):
    def read(text, move=0):
        return site.ask(f"{path}/readings", {"move": move, "text": text})

    path = opened(site, seat=1)
    before = site.ask(path)
    assert read("I accept.")["deal"] == before["offer"]
    assert "say what you offer instead" in read("No, that is too little.")["question"]
    assert read(before["suggested"]["offer"])["act"] == "propose"
    assert site.ask(path) == before
    assert "moved on" in site.refusal(f"{path}/readings", {"move": 1, "text": "Deal"})
    assert "nothing to say" in site.refusal(f"{path}/readings", {"move": 0, "text": " "})
    path = opened(site)
    assert read("I accept.")["act"] == "say"


def test_the_deal_that_is_shown_is_the_one_that_is_played(site):
    path = opened(site, str(site.folder / "sale.toml"))
    words = {"move": 0, "text": "How about a price of 4.12?"}
    shown = site.ask(f"{path}/readings", words)["deal"]
    state = site.ask(f"{path}/moves", words | {"act": "propose", "is_typed": True})
    played = next(event for event in state["events"] if event["kind"] == "propose")
    assert (shown["text"], state["title"]) == ("price: 4.12", "sale.toml")
    assert played["text"].startswith("offers: price: 4.12")
    assert played["gains"] == [shown["gain"]]


def test_only_words_that_were_read_and_shown_can_be_confirmed(site):
    path = opened(site)
    site.ask(f"{path}/readings", {"move": 0, "text": OFFER})
    other = {"move": 0, "text": "I walk away.", "act": "withdraw", "is_typed": True}
    assert "last read" in site.refusal(f"{path}/moves", other)
    assert site.ask(path)["move"] == 0


def test_a_replay_shows_what_an_agent_thinks_that_its_partner_believes(page):
    """The panel alone, since no agent need state such beliefs in any one game."""
    stated = {"weights": {"price": 0.75}, "favourite": {"price": 3}, "accuracy": 0.8}
    payload = {"weights": {"price": 1}, "kinds": {"firm": 0.6}, "thinks_of_me": stated}
    replay = {"seats": ["bayes", "linear"], "names": ["Seat 0", "Seat 1"]}
    replay["truths"] = [{"weights": {"price": w}, "favourite": {}} for w in (0.45, 0.9)]
    script = """async (replay) => {
      const { element, show } = (await import("./panels/beliefs.js")).beliefsPanel(replay);
      show(0);
      return element.textContent;
    }"""

    def shown(payload):
        events = [{"kind": "beliefs", "actor": 0, "payload": payload}]
        return page.evaluate(script, replay | {"events": events})

    first, _, second = shown(payload).partition("What seat 0 thinks that seat 1 believes of it")
    assert re.search("100%.*90%.*firm 60%", first)
    assert re.search("75%likes 345%.*80%", second)
    assert "thinks that" not in shown({"weights": {"price": 1}})
