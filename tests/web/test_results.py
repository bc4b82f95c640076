"""What play and replays show is what the store holds, at an address that keeps its meaning."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import accord
from tests.web.material import PICNIC, serving

COOPERATIVE = "energy-trails:boards=1,scoring=cooperative"
PIE_ON_THE_BEACH, SOUP_ON_THE_BEACH = [0, 0], [2, 0]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its folder of games begins with those that the first release stored."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "picnic.toml").write_text(PICNIC)
    (folder / "accord-games").mkdir()
    dump = Path(__file__).with_name("released_games.sql").read_text()
    with closing(sqlite3.connect(folder / "accord-games" / "study.sqlite")) as connection:
        connection.executescript(dump.replace("FOLDER", folder.as_posix()))
    run(folder, ["conceder"], repetitions=3)
    offered = (
        "--domain",
        "picnic.toml",
        "--domain",
        COOPERATIVE,
        "--agent",
        "tests.scripted:Eager",
    )
    with serving(folder, "study", "--seed", 1, *offered) as server:
        yield server


def run(folder, agents, out="study", **more):
    study = {"domains": "linear:issues=2", "agents": [*agents, "linear"], "events": True, **more}
    accord.studies.run(study, folder / out, jobs=1, progress=False)


class Game:
    def __init__(self, site, agent, domain=None, **terms):
        terms |= {"domain": domain or str(site.folder / "picnic.toml"), "agent": agent}
        self.site, self.path = site, f"play/{site.ask('play', terms)['token']}"
        self.state = site.ask(self.path)

    def appraise(self, codes):
        return self.site.ask(f"{self.path}/appraisal", {"codes": codes})

    def move(self, act, codes=()):
        move = {"move": self.state["move"], "act": act, "codes": codes}
        self.state = self.site.ask(f"{self.path}/moves", move)

    def replay(self, query=""):
        return self.site.ask("stores/games/{}/{}/0".format(*self.state["stored"]) + query)


def assert_shows_its_row(replay):
    stored = [replay["metrics"][f"gain_{seat}"] for seat in (0, 1)]
    assert replay["verdict"]["made"]["gains"] == pytest.approx(stored)
    assert (replay["events"][-1]["gains"] or [0, 0]) == pytest.approx(stored)
    mediator = [replay["metrics"][f"mediator_gain_{seat}"] for seat in (0, 1)]
    assert replay["verdict"]["mediator"]["gains"] == pytest.approx(mediator)


@pytest.mark.parametrize("seat", [0, 1])
def test_an_offer_gains_what_was_shown(site, seat):
    game = Game(site, "hardliner", seat=seat, rounds=6)
    for _ in range(2):
        game.move("propose", [1, 1] if seat else PIE_ON_THE_BEACH)
    shown, line = game.state["offer"]["gain"], game.state["events"][-1]
    game.move("accept")
    stored = game.replay()["metrics"][f"gain_{seat}"]
    assert stored == pytest.approx(20 * 0.8 ** (5 / 6) if seat else -20 * 0.3 ** (4 / 6))
    assert [shown, line["gains"][0]] == pytest.approx([stored, stored])
    assert game.replay(f"?seat={seat}")["metrics"][f"gain_{seat}"] == pytest.approx(stored)
    assert_shows_its_row(game.replay())


def test_a_draft_gains_what_was_shown(site):
    game = Game(site, "tests.scripted:Eager", rounds=2)
    shown = game.appraise(PIE_ON_THE_BEACH)["gain"]
    game.move("propose", PIE_ON_THE_BEACH)
    assert shown == pytest.approx(game.replay()["metrics"]["gain_0"])


def test_the_last_offer_promises_nothing(site):
    game = Game(site, "hardliner", seat=1, rounds=2)
    assert game.appraise([1, 1])["gain"] is None
    game.move("propose", [1, 1])
    assert game.replay()["metrics"]["outcome"] == "timeout"


def test_a_gain_that_depends_on_the_partner_is_shown_with_its_range_and_cost(site):
    widths = []
    for _ in range(3):
        game = Game(site, "tests.scripted:Eager", COOPERATIVE)
        shown = game.appraise([0, 0, 0, 0])
        game.move("propose", [0, 0, 0, 0])
        stored, (low, high) = game.replay()["metrics"], shown["range"]
        assert low <= stored["gain_0"] <= high
        assert shown["cost"] == stored["cost"] == game.replay()["verdict"]["cost"] == 1
        widths.append(high - low)
    assert max(widths) > 0


def test_a_forbidden_deal_is_neither_valued_nor_played(site):
    game = Game(site, "tests.scripted:Eager")
    move = {"codes": SOUP_ON_THE_BEACH, "move": 0, "act": "propose"}
    for route in ("appraisal", "moves"):
        assert "hard constraint forbids food = 'soup'" in site.refusal(f"{game.path}/{route}", move)
    assert site.ask(game.path) == game.state


def test_after_a_loss_the_missed_deal_is_to_walk_away(site):
    game = Game(site, "hardliner", seat=0)
    game.move("propose", PIE_ON_THE_BEACH)
    game.move("accept")
    verdict = game.replay()["verdict"]
    assert verdict["made"]["gains"][0] < 0
    assert verdict["better"] == {"text": "no deal", "gains": [0, 0], "is_deal": False}


def test_games_of_the_first_release_open_whole(site):
    rows = accord.studies.read(site.folder / "accord-games")
    for cell in range(3):
        replay = site.ask(f"stores/games/{cell}/0/0")
        kept = accord.studies.events(site.folder / "accord-games", cell, 0)
        assert [event["payload"] for event in replay["events"]] == [e.payload for e in kept]
        assert replay["metrics"]["gain_0"] == rows.filter(cell=cell)["gain_0"][0]
        assert replay["notes"] == []
        assert site.ask(f"stores/games/{cell}/0/0?seat=0")["events"][-1]["kind"] == "end"
        if cell < 2:
            assert_shows_its_row(replay)
    # That release let a person offer a forbidden deal.
    assert "which is no deal" in replay["events"][1]["text"]
    assert replay["events"][1]["gains"] is replay["verdict"] is None


def test_games_of_the_first_release_have_dates_titles_and_a_coach(site):
    oldest = site.ask("stores/games/played")["rows"][-3:]
    assert [row["date"] for row in oldest] == sorted((row["date"] for row in oldest), reverse=True)
    for row in oldest:
        replay = site.ask(f"stores/games/{row['path']}")
        assert replay["played"] == {"title": row["title"], "date": row["date"]}
        assert row["gain"] == replay["metrics"]["gain_0"]
    assert oldest[0]["title"] == "picnic.toml"
    assert site.ask(f"stores/games/{oldest[-1]['path']}/coach")["steps"][0]["kind"] == "offer"
    assert "has a coach" in site.refusal(f"stores/games/{oldest[0]['path']}/coach")


def test_a_domain_that_no_longer_gives_the_stored_result_is_not_shown(site):
    game = Game(site, "hardliner", "casino", rounds=3)
    game.move("withdraw")
    path = site.folder / "accord-games" / "study.sqlite"
    with closing(sqlite3.connect(path)) as connection, connection:
        where = "WHERE run = (SELECT max(id) FROM runs)"
        [row] = json.loads(connection.execute(f"SELECT rows FROM trials {where}").fetchone()[0])
        row[3] += 1  # The first seat's utility.
        connection.execute(f"UPDATE trials SET rows = ? {where}", (json.dumps([row]),))
    assert "verdict" not in game.replay()
    assert "no longer gives the stored utilities" in game.replay()["notes"][0]


def test_an_address_keeps_its_trial_as_the_study_changes(site):
    def shown(cell):
        replay = site.ask(f"stores/study/{cell}/2/0")
        return replay["labels"], replay["seed"], replay["events"]

    saved = {cell: shown(cell) for cell in range(site.ask("stores/study")["total"])}
    saved |= {row["address"]: shown(row["address"]) for row in site.ask("stores/study")["rows"]}
    run(site.folder, ["boulware", "conceder"], repetitions=3)
    assert {cell: shown(cell) for cell in saved} == saved
    positions = accord.studies.read(site.folder / "study").filter(**saved[0][0])["cell"]
    assert site.ask("stores/study/0/2/0")["position"] == positions[0] > 0
    run(site.folder, ["boulware"], repetitions=1)
    assert {cell: shown(cell) for cell in saved} == saved
    for cell in saved:
        assert "no longer counts this trial" in site.ask(f"stores/study/{cell}/2/0")["notes"][0]


def test_an_address_opens_nothing_in_another_store(site):
    address = site.ask("stores/games")["rows"][0]["address"]
    assert "saved from another folder" in site.refusal(f"stores/study/{address}/0/0")
