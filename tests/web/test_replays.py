import shutil
import sqlite3
from contextlib import closing

import pytest

import accord
from accord.rendering.narration import Narrator
from accord.web import replay as replays
from accord.web.replay import Replay
from accord.web.replay_loader import ReplayLoader
from accord.web.store_pages import StorePages
from tests.web.material import ROOT


def replay_of(result):
    events = [type(event)(**event.to_dict()) for event in result.events]
    return Replay(Narrator(result.domain).read(events), {"labels": {}})


def test_the_worlds_that_arguments_remove_are_those_that_the_interpreter_rules_out():
    result = accord.negotiate("queue-stack:round=3", ["arguing", "arguing"], seed=1)
    worlds = replay_of(result).to_dict(None)["worlds"]
    assert len(worlds["arguments"]) > 2
    left = [set(result.domain.view(0).deals)] * 2
    for argument in worlds["arguments"]:
        event = result.events[argument["event"]]
        allowed = set(accord.interpret(event.payload["argument"]["formula"], result.domain).deals)
        before, left[event.actor] = left[event.actor], left[event.actor] & allowed
        assert (argument["removed"], argument["left"]) == (
            len(before - allowed),
            len(left[event.actor]),
        )


@pytest.mark.parametrize("seed", range(4))
def test_the_missed_deal_is_the_persons_best_at_no_ones_cost(seed):
    result = accord.negotiate("linear:issues=3,values=3", ["random", "conceder"], seed)
    replay, domain = replay_of(result), result.domain
    replay.narrator.lines[0].event.payload["agents"][1] = "person"
    verdict = replay.to_dict(None)["verdict"]
    harmless = (d for d in domain.deals if domain.utility(0, d) >= result.utilities[0] - 1e-9)
    best = max(0, max(domain.utility(1, deal) for deal in harmless) - domain.reservation(1))
    assert (verdict["better"] or verdict["made"])["gains"][1] == pytest.approx(best)


def test_any_payload_can_be_told():
    class Odd(accord.Negotiator):
        def act(self, turn):
            for kind in ("plan", "values", "reply", "worlds", "post", "beliefs", "stage", "new"):
                self.context.emit(kind, {"best": [3], "deal": "none", "count": "x"})
            return accord.Withdraw()

    told = replay_of(accord.negotiate("linear", [Odd(), "linear"])).to_dict(None)["events"]
    assert told[1]["text"] == "plan: best [3], deal none, count x"
    assert told[-1]["text"] == "No deal"


def test_a_very_long_game_keeps_its_start_and_its_end(monkeypatch):
    monkeypatch.setattr(replays, "MOST_EVENTS", 120)
    told = replay_of(accord.negotiate("linear", ["hardliner"] * 2, rounds=200)).to_dict(None)
    assert (len(told["events"]), told["events"][-1]["kind"]) == (120, "end")
    assert told["notes"] == ["82 events before the last 100 are left out."]


def test_a_study_replays_where_it_is_moved_and_says_when_its_files_have_changed(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    shutil.copy(ROOT / "examples" / "mobile-phone.toml", old / "phone.toml")
    study = 'events = true\ndomains = "phone.toml"\npairings = [["linear", "conceder"]]'
    (old / "study.toml").write_text(study)
    accord.studies.run(old / "study.toml", old / "results", jobs=1, progress=False)
    old.rename(new)

    def replay():
        with closing(ReplayLoader(new / "results", ROOT, own_code=False)) as loader:
            return loader.replay("0", 0, 0)

    assert replay().narrator.domain.name == "mobile-phone"
    with (new / "phone.toml").open("a") as file:
        file.write("discount = 0.5\n")
    changed = replay()
    assert changed.narrator.domain is None
    assert "phone.toml is missing, or has changed" in changed.notes[0].cause
    assert changed.to_dict(None)["events"][-1]["text"].startswith("Agreement")


def test_a_family_of_agents_is_not_trusted_as_a_domain(tmp_path):
    study = {"domains": "linear", "pairings": [["linear", "linear"]]}
    accord.studies.run(study, tmp_path, jobs=1, progress=False)
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as connection, connection:
        edit = "json_set(identity, '$.config.domain', 'negmas:own')"
        connection.execute(f"UPDATE cells SET identity = {edit}")
    with closing(ReplayLoader(tmp_path, tmp_path, own_code=False)) as loader:
        assert "--own-code" in str(loader.replay("0", 0, 0).notes)


def test_a_game_whose_rules_have_changed_keeps_its_timeline(tmp_path):
    study = {"domains": "one-shot", "pairings": [["linear", "linear"]], "events": True}
    accord.studies.run(study, tmp_path, jobs=1, progress=False)
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as connection, connection:
        connection.execute("""UPDATE cells SET version = json_set(version, '$."one-shot"', '0')""")
    with closing(ReplayLoader(tmp_path, tmp_path, own_code=False)) as loader:
        told = loader.replay("0", 0, 0).to_dict(None)
    assert "the rules of one-shot have changed" in told["notes"][0]
    assert (told["has_panels"], told["events"][-1]["kind"]) == (False, "end")


@pytest.mark.parametrize(
    ("game", "agent"),
    [
        ("tests.web.games:Stones", "tests.web.games:Nibbler"),
        ("one-shot:domain=tests.scripted:TableDomain", "linear"),
    ],
)
def test_a_users_game_is_built_only_with_own_code(tmp_path, game, agent):
    study = {"domains": game, "pairings": [[agent] * 2], "events": True}
    accord.studies.run(study, tmp_path, jobs=1, progress=False)
    for own_code in (False, True):
        with closing(ReplayLoader(tmp_path, ROOT, own_code)) as loader:
            replay = loader.replay("0", 0, 0)
        assert ("code outside Accord" in str(replay.notes)) != own_code
        assert (replay.narrator.rules is not None) == own_code
        assert replay.to_dict(None)["events"][-1]["kind"] == "end"


def test_the_societies_of_the_first_release_replay(tmp_path):
    released = ROOT / "tests" / "studies" / "release-0.1"
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as connection:
        connection.executescript((released / "societies.sql").read_text())
    cells = StorePages(tmp_path).cells("", 0)["rows"]
    with closing(ReplayLoader(tmp_path, released, own_code=False)) as loader:
        for cell in cells:
            replay = loader.replay(cell["address"], 0, 0)
            told = replay.to_dict(None)
            assert told["notes"] == []
            assert told["events"][-1]["text"].startswith("The end. Payoffs:")
            [table, _] = replay.panels(None, len(told["events"]) - 1)
            assert all(row[1] is not None for row in table["rows"])
    assert cells


def test_a_proposer_reasons_about_its_own_deals_and_the_responder():
    episode = accord.start("one-shot", ["tom:order=1"] * 2)
    told = Replay(Narrator(episode.rules).read(episode.events)).seen_by(None)["events"]
    beliefs = [(each["actor"], each["partner"]) for each in told if each["kind"] == "beliefs"]
    assert beliefs == [(0, 2), (1, 2)]
    rated = [each["text"] for each in told if each["kind"] == "values"]
    assert [text.startswith("rates best: seat 0 gives") for text in rated] == [True, True]


class _Referee(accord.Presentation):
    def sentence(self, event):
        return "storms out" if event.kind == "withdraw" else None

    def panels(self, moment):
        return [accord.Panel.text("Referee", f"{len(moment.events)} events")]


class Refereed(accord.AlternatingOffers):
    name, presentation = "refereed", _Referee


def test_a_studys_protocol_presents_itself_beside_the_domain(tmp_path):
    study = {"domains": "colored-trails", "pairings": [["tests.scripted:Script"] * 2]}
    study |= {"protocol": f"{__name__}:Refereed", "events": True}
    accord.studies.run(study, tmp_path, jobs=1, progress=False)
    for own_code, words, more in ((False, "walks away", []), (True, "storms out", ["Referee"])):
        with closing(ReplayLoader(tmp_path, ROOT, own_code)) as loader:
            replay = loader.replay("0", 0, 0)
        assert replay.to_dict(None)["events"][1]["text"] == words
        assert [each["title"] for each in replay.panels(0, 1)] == ["Boards and trails", *more]
