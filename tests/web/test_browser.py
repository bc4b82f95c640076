"""Real headless Chromium against the real command."""

import json
import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

import accord
from tests.dialogue.material import save_small_bert
from tests.language.server import KEY, ChatServer
from tests.web.browsing import look, reach, region, visiting
from tests.web.material import AUCTION, CAMPUS, DEMO, KINDS, MARKUP, PICNIC, run_every_kind, serving

OTHER_GAMES = [
    *("auction:SealedBid:seats=3", "public-goods:rounds=1,seats=3", "queue-stack-game:rounds=2"),
    *(CAMPUS, "tests.web.games:Share"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The chat server is gone before any replay, which must make do with the study's cache."""
    folder = tmp_path_factory.mktemp("site")
    with ChatServer() as chat, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", chat.url)
        patch.setenv("OPENAI_API_KEY", KEY)
        study = run_every_kind(folder, save_small_bert(tmp_path_factory.mktemp("bert")))
    accord.write_genius(accord.load("linear:issues=3,values=3"), folder / "genius")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (folder / "picnic.toml").write_text(PICNIC)
    offered = ("--domain", folder / "genius", "--domain", folder / "picnic.toml")
    offered += tuple(each for game in OTHER_GAMES for each in ("--domain", game))
    offered += ("--agent", "tests.scripted:Eager")
    with serving(elsewhere, study, "--seed", 1, *offered) as server:
        yield server


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as page:
        yield page


def replay(page, site, kind):
    page.goto(f"{site.url}#/study/{KINDS.index(kind)}/0/0")
    page.wait_for_selector(".crumbs")


SHOWN = {
    "energy": {"Boards and trails": "done", "Beliefs beside the truth": "true"},
    "colored": {"Boards and trails": "★", "Path through utility space": "Gain of seat 1"},
    "issues": {"Beliefs beside the truth": "likes Huawei", "Result": MARKUP},
    "three seats": {"Gains over time": "offers by seat 2"},
    "arguments": {"Arguments and the worlds they removed": "Removes"},
    "gdl": {"Path through utility space": "☆"},
    "llm": {"Tree of replies": "voter 3"},
    "public goods": {"The table": "round 2", "Tree of replies": "contribute"},
    "voting": {"The table": "vote", "Latest on the public board": "Remark", "Timeline": "votes"},
    "one-shot": {"Timeline": "proposer 1's offer", "Result": "Seat 2 gains"},
    "rounds": {"Negotiations": "Round 3", "Products sold": "Seat 1", "Result": "Seat 1 earns"},
    "match": {"Moves made": "as agreed", "Negotiations": "Agreement"},
    "campus": {"Negotiations": "Round 1", "Result": "school earns"},
    "questions": {"Tree of replies": "negative", "Timeline": "is asked"},
    "production": {"Timeline": "offers"},
    "scene": {"Mental-state graph": "ADD map is in chest"},
    "needs": {"Mental-state graph": "needs most", "Beliefs beside the truth": "true"},
}


@pytest.mark.parametrize("kind", SHOWN)
def test_each_kind_of_trial_replays(page, site, kind):
    replay(page, site, kind)
    assert page.locator(".note").all_inner_texts() == []
    for name, text in SHOWN[kind].items():
        expect(region(page, name)).to_contain_text(text)
    look(page, kind)
    events = page.get_by_role("listbox", name="Events")
    reach(page, events)
    page.keyboard.press("Home")
    for _ in range(4):
        page.keyboard.press("ArrowDown")
    expect(events.get_by_role("option", selected=True)).to_have_id("event-4")
    assert_no_seat_is_sent_what_is_anothers(page, site, kind)


def assert_no_seat_is_sent_what_is_anothers(page, site, kind):
    path = f"study/{KINDS.index(kind)}/0/0"
    whole = site.ask(f"stores/{path}")
    for seat in range(len(whole["seats"])):
        seen = site.ask(f"stores/{path}?seat={seat}")
        assert str(whole["seed"]) not in json.dumps(seen)
        assert not {"truths", "space", "verdict", "error", "traceback"} & set(seen)
        assert all(seat in (event["audience"] or [seat]) for event in seen["events"])
        for name in seen["metrics"]:
            assert re.findall(r"(?<!round)_(\d+)", name) in ([], [str(seat)])
            assert not re.search("mediator|belief|frontier|worlds|right|messages|calls", name)
    page.goto(f"{site.url}#/{path}?seat={seat}")
    expect(page.locator("main")).to_contain_text(
        f"as {seen['names'][seat]} saw it", ignore_case=True
    )


@pytest.mark.parametrize(
    ("kind", "text"),
    [("own code", "--own-code"), ("failure", "Traceback"), ("mediated", "only measures")],
)
def test_a_trial_without_a_replay_says_why(page, site, kind, text):
    replay(page, site, kind)
    expect(page.locator("main")).to_contain_text(text)
    look(page, kind)


def test_a_seat_sees_only_its_own_side(page, site):
    replay(page, site, "energy")
    private = page.locator(".events .private")
    expect(private.filter(has_text="Seat 1").first).to_be_attached()
    page.get_by_label("Seen by").select_option("0")
    expect(region(page, "Boards and trails")).to_contain_text("Its goal and trails are private")
    assert private.filter(has_text="Seat 1").count() == 0 < private.count()
    assert "true" not in region(page, "Beliefs").inner_text()
    expect(page.locator("h1")).to_have_text("tom:order=1 on energy-trails")
    look(page, "one seat")


def test_the_token_leaves_the_address_and_stays_with_its_port(page, site):
    assert page.url == site.url
    assert page.context.cookies() == []
    page.evaluate("localStorage.clear()")
    page.goto(f"{site.url}#/study/0/1/1")
    expect(page.locator("h1")).to_have_text("This page needs its token")
    look(page, "token")
    page.get_by_label("Address or token").fill(site.printed)
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Trial 1, game 1")
    page.reload()
    expect(page.locator("main")).to_contain_text("Trial 1, game 1")


def picnic(page, site):
    terms = {"domain": site.ask("play")["domains"][1]["name"], "agent": "hardliner", "rounds": 10}
    path = f"play/{site.ask('play', terms)['token']}"
    page.goto(f"{site.url}#/{path}")
    return path


def test_a_double_press_plays_one_turn(page, site):
    path = picnic(page, site)
    page.get_by_label("food").select_option("0")
    table, offer = (
        region(page, "On the table"),
        page.get_by_role("button", name="Offer", exact=True),
    )
    offer.click()
    expect(table).to_contain_text("8 offers left")
    offer.click(trial=True)
    # However slow a double click is, the browser counts its second press.
    offer.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(table).to_contain_text("8 offers left")
    offer.focus()
    page.keyboard.down("Enter")
    expect(table).to_contain_text("6 offers left")
    page.keyboard.down("Enter")  # It is still held.
    page.keyboard.up("Enter")
    expect(table).to_contain_text("6 offers left")
    assert site.ask(path)["move"] == 2


def test_a_loss_is_shown_as_it_is_stored(page, site):
    picnic(page, site)
    draft = region(page, "Your offer")
    expect(draft).to_contain_text("That is no deal: a hard constraint forbids")
    look(page, "forbidden")
    page.get_by_label("food").select_option("0")
    expect(draft).to_contain_text(f"You would gain {50 * 0.3**0.1:.3g}.")
    page.get_by_role("button", name="Offer", exact=True).click()
    expect(draft).to_contain_text(f"You would gain {50 * 0.3**0.3:.3g}.")
    expect(region(page, "On the table")).to_contain_text(f"You would lose {20 * 0.3**0.2:.3g}.")
    look(page, "discounted")
    page.get_by_role("button", name="Accept").click()
    expect(region(page, "Result")).to_contain_text(f"You gain \u2212{20 * 0.3**0.2:.3g}")
    expect(region(page, "Result")).to_contain_text("Walking away")
    look(page, "loss")


def test_panels_follow_the_timeline(page, site):
    replay(page, site, "arguments")
    worlds = region(page, "Arguments and the worlds they removed")
    assert worlds.locator(".removed").count() > 0
    page.get_by_role("slider", name="Event").fill("0")
    expect(worlds).to_contain_text("Seat 0: 0 arguments, 784 worlds left")
    assert worlds.locator(".removed").count() == page.locator(".plot .ring").count() == 0


def test_the_trials_of_every_kind_share_one_table(page, site):
    page.goto(f"{site.url}#/study/trials?agent=conceder&every=true")
    expect(page.get_by_role("cell", name="boulware, linear", exact=True)).to_be_visible()
    look(page, "trials of every kind")
    page.goto(f"{site.url}#/study/trials?where=status+%3D+failed")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.locator("tbody a").click()
    expect(region(page, "This trial failed")).to_be_visible()


def test_a_study_is_browsed_down_to_a_game(page, site):
    page.goto(site.url)
    expect(page.locator("h1")).to_have_text(f"Every kind {MARKUP}")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert page.locator(".note").all_inner_texts() == []
    look(page, "study")
    page.get_by_label("Find cells").fill("TOM energy-trails")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=re.compile(r"^Cell \d"))).to_have_count(1)
    for link in ("Cell 0", "Trial 1: 2 games", "Game 1"):
        page.get_by_role("link", name=link).click()
    expect(page.locator("main")).to_contain_text("Trial 1, game 1")
    page.goto(f"{site.url}#/study/99")
    expect(page.locator("main")).to_contain_text("The study has no cell 99.")


@pytest.mark.parametrize(
    ("game", "agent", "belief"),
    [
        ("Energy Trails, on four boards", "bayes", "true"),
        ("Colored Trails", "bayes", "true"),
        ("genius", "frequency", "true weight"),
    ],
)
def test_a_whole_game_is_played_by_keyboard(page, site, game, agent, belief):
    def press(name):
        reach(page, page.get_by_role("button", name=name, exact=True))
        page.keyboard.press("Enter")

    page.goto(f"{site.url}#/play")
    page.get_by_role("combobox", name="Game").select_option(label=game)
    page.get_by_label("Opponent").select_option(agent)
    look(page, "lobby")
    press("Start")
    expect(region(page, "On the table")).to_contain_text("You open.")
    draft = region(page, "Your offer").get_by_text("Your draft")
    before = draft.inner_text()
    control = page.locator(".part :is(input, select)").first
    reach(page, control)
    page.keyboard.press("End" if control.input_value() == "0" else "Home")
    expect(draft).not_to_have_text(before)
    if game != "genius":  # Ask for every chip, which no agent accepts.
        for slider in page.get_by_role("slider").all():
            slider.press("End")
    else:
        control.press("End")
    press("Offer")
    expect(region(page, "On the table")).to_contain_text("They offer")
    page.reload()
    expect(region(page, "On the table")).to_contain_text("18 offers left")
    promised = re.search(
        r"You would (gain|lose) (\S+)\.", region(page, "On the table").inner_text()
    )
    expect(draft).to_be_visible()
    look(page, f"play {game}")
    press("Accept")
    result = region(page, "Result")
    expect(result).to_contain_text("The deal you missed")
    assert result.locator(".gain b").first.inner_text().lstrip("+\u2212") == promised[2]
    expect(region(page, "What it believed about you")).to_contain_text(belief)
    look(page, f"played {game}")
    last = accord.studies.read(site.folder / "accord-games").row(-1, named=True)
    voiced = f"{agent}:voice=candid"
    assert (last["agent_0"], last["agent_1"], last["outcome"]) == ("person", voiced, "agreement")


def begin(page, site, game, *agents, seat=0):
    names = [each["name"] for each in site.ask("play")["domains"]]
    page.goto(f"{site.url}#/play")
    page.get_by_role("combobox", name="Game").select_option(str(names.index(game)))
    expect(button(page, "Start")).to_be_enabled()
    page.get_by_label("Your seat").select_option(str(seat))
    for number, agent in enumerate(agents):
        page.get_by_label("Opponent").nth(number).select_option(agent)
    look(page, f"lobby {len(agents)}")
    button(page, "Start").click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_package_s_auction_is_played_and_replayed(page, site):
    begin(page, site, "auction:SealedBid:seats=3", "auction:Bidder", "auction:Bidder", seat=1)
    expect(page.locator("h1")).to_have_text("Sealed-bid auction")
    expect(page.locator("main")).to_contain_text("pays the next highest bid")
    value = int(re.search(r"the lot is worth (\d+)", page.locator("main").inner_text())[1])
    expect(region(page, "Bids").locator("tbody tr")).to_have_text([f"1{value}"])
    page.get_by_label("amount").fill("100")
    page.get_by_label("Any words").fill(MARKUP)
    look(page, "play auction")
    button(page, "Bid").click()
    timeline = region(page, "Timeline")
    expect(timeline).to_contain_text(f'Seat 1 bids 100, saying "{MARKUP}"')
    expect(region(page, "Bids").locator("tbody tr")).to_have_count(3)
    price = max(map(int, region(page, "Bids").locator("td:nth-child(2)").all_inner_texts()[::2]))
    expect(timeline).to_contain_text(f"Seat 1 wins the lot, and pays {price}")
    expect(region(page, "Result")).to_contain_text(
        f"You earn {value - price}".replace("-", "\u2212")
    )
    look(page, "played auction")
    page.get_by_label("Seen by").select_option("0")
    expect(region(page, "Bids").locator("tbody tr")).to_have_count(1)
    expect(timeline).not_to_contain_text("Seat 1 bids")


def test_a_package_s_auction_replays_from_a_study(browser, tmp_path):
    shutil.copy(AUCTION / "auction.py", tmp_path)
    (tmp_path / "study.toml").write_text(
        'domains = "auction:SealedBid:price=first"\nmetrics = ["auction:revenue"]\n'
        'pairings = [["auction:Bidder:share=0.5", "auction:Bidder"]]'
    )
    accord.studies.run(tmp_path / "study.toml", tmp_path / "out", jobs=1, progress=False)
    row = accord.studies.read(tmp_path / "out").row(0, named=True)
    with serving(tmp_path, "out", "--own-code") as site, visiting(browser, site) as page:
        page.get_by_role("link", name="Cell 0").click()
        page.get_by_role("link", name="Trial 0").click()
        expect(region(page, "Timeline")).to_contain_text(f"and pays {row['revenue']:g}")
        expect(region(page, "Result")).to_contain_text(f"Seat 0 earns {row['payoff_0']:g}")
        bids = region(page, "Bids").locator("td:nth-child(3)")
        expect(bids).to_have_text([re.compile(r"\d")] * 2)
        look(page, "auction")
        page.get_by_role("slider", name="Event").fill("0")
        expect(bids).to_have_text(["", ""])


def test_a_society_is_played_with_words(page, site):
    def answer(asked, name, words=""):
        expect(region(page, "Your turn")).to_contain_text(asked)
        page.locator("#words").fill(words)
        look(page, f"play society {name}")
        button(page, name).click()

    begin(page, site, "public-goods:rounds=1,seats=3", "free-rider", "conditional-cooperator")
    answer("introduce yourself", "Say", MARKUP)
    expect(region(page, "Latest on the public board")).to_contain_text(f"Seat 0: {MARKUP}")
    answer("note a thought", "Feel")
    page.get_by_label("to", exact=True).select_option(label="seat 2")
    answer("in private", "Write", "Give all")
    answer("public board", "Pass")
    page.get_by_label("contribute").select_option("5")
    answer("how many coins", "Contribute")
    expect(region(page, "Timeline")).to_contain_text("writes to seat 2: Give all")
    expect(region(page, "Result")).to_contain_text("You earn 13")


def test_a_game_of_several_negotiations_is_played_and_replayed_by_stage(page, site):
    begin(page, site, "queue-stack-game:rounds=2", "arguing")
    for number in (1, 2):
        expect(page.locator("main")).to_contain_text(f"Round {number}: you take seat 0, stack [")
        expect(region(page, "Resources").locator("tbody tr")).to_have_count(1)
        page.get_by_label("you give").select_option(label="6 black")
        expect(region(page, "Your offer")).to_contain_text("its queue does not hold 6 black")
        page.get_by_label("you give").select_option(label="nothing")
        page.get_by_label("they give").select_option(label="6 white")
        page.locator("#words").fill("Hello")
        button(page, "Send").click()
        expect(region(page, "On the table")).to_contain_text("You: Hello")
        button(page, "Offer").click()
        expect(region(page, "On the table")).to_contain_text("no deal in")
        expect(region(page, "On the table")).to_contain_text("Your seat cannot accept it")
        expect(button(page, "Accept")).to_be_hidden()
        look(page, "play rounds")
        button(page, "Walk away").click()
    button(page, "Round 1").click()
    expect(region(page, "Resources").locator("tbody tr")).to_have_count(2)
    expect(region(page, "Arguments and the worlds they removed")).to_contain_text("Removes")
    expect(page.locator("main")).to_contain_text("The deal you missed")
    look(page, "played rounds")


def test_a_meeting_has_its_own_panels(page, site):
    replay(page, site, "campus")
    region(page, "Negotiations").get_by_role("button").first.click()
    expect(region(page, "Lots")).to_contain_text("costs the seller")
    expect(region(page, "Path through utility space")).to_contain_text(
        re.compile("Gain of (sc|sp|b)")
    )
    look(page, "meeting")
    page.get_by_role("slider", name="Event").fill("0")
    expect(region(page, "Path through utility space")).to_have_count(0)
    expect(region(page, "Lots")).to_have_count(0)


def test_the_folder_of_accord_energy_opens_on_its_day(browser, run, tmp_path):
    scenario = shutil.copytree(DEMO.parent, tmp_path / "hub") / DEMO.name
    scenario.write_text(scenario.read_text().replace('"sports hall"', f"'{MARKUP}'"))
    _, out, _ = run("energy", scenario, "--day", "03-13", "--out", "a hub")
    *_, folder = shlex.split(re.search("accord serve .*", out)[0])
    with serving(tmp_path, folder) as site, visiting(browser, site) as page:
        expect(page.locator("h1")).to_contain_text("and school, 2025-03-13")
        expect(region(page, "Negotiations")).to_contain_text(MARKUP)
        look(page, "hub")
        agreed = region(page, "Negotiations").get_by_role("row").filter(has_text="Agreement")
        agreed.get_by_role("button").first.click()
        expect(region(page, "Lots").locator("figure[aria-current] polygon")).to_be_visible()
        expect(region(page, "Price")).to_contain_text(re.compile("seller gains.*buyer gains"))
        expect(region(page, "Beliefs beside the truth")).to_contain_text("true")
        look(page, "hub meeting")
        region(page, "Negotiations").get_by_role("button").last.click()
        expect(region(page, "Lots")).to_be_in_viewport()
        page.get_by_label("Seen by").select_option("0")
        expect(page.locator("main")).to_contain_text("as bakery saw it")
        agreed.get_by_role("button").first.click()
        expect(region(page, "Price")).to_contain_text("the buyer gains")
        expect(region(page, "Beliefs")).to_contain_text("bakery about")
        expect(page.locator("main")).not_to_contain_text("costs the seller")
        look(page, "hub seat")


@pytest.mark.parametrize(
    ("name", "game", "agents", "panel"),
    [
        ("campus", CAMPUS, ["hardliner"] * 2, "Lots"),
        ("gdl", "centipede", ["hardliner"], "The moves of the deal"),
        ("one-shot", "one-shot", ["bayes"], "Boards and trails: proposer 1"),
    ],
)
def test_any_negotiation_has_a_form_and_panels(page, site, name, game, agents, panel):
    begin(page, site, game, *agents, seat=1)
    expect(region(page, "Your offer")).to_contain_text("You would")
    expect(page.get_by_role("region", name=panel)).to_be_visible()
    look(page, f"play {name}")
    button(page, "Walk away").click()
    expect(page.locator("main")).to_contain_text("walks away")


def test_a_deal_without_parts_is_written_out(page, site):
    begin(page, site, "tests.web.games:Share", "tests.scripted:Eager")
    page.get_by_label("deal, as JSON").fill("0.75")
    expect(region(page, "Your offer")).to_contain_text("You would gain 0.75.")
    look(page, "play written")
    button(page, "Offer").click()
    expect(region(page, "Result")).to_contain_text("You gain +0.75")
