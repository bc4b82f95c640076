import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import accord
from accord.web import replay as replays
from accord.web import table as tables
from accord.web.recovery import Recovery
from accord.web.replay import Replay
from accord.web.table import Seating, Table
from tests.web.material import ROOT


class Muttering(accord.Negotiator):
    """Acts the same whatever it wants, and thinks of its secrets a varying number of times."""

    def act(self, turn):
        for _ in range(int(abs(self.view.utilities.sum())) % 7 + 1):
            self.context.emit("beliefs", {"secret": self.view.utilities.tolist()[:50]})
        return accord.Propose(self.view.deals[turn.offers_made])


def _trails(spec, field, goal):
    scenario = accord.load(spec, seed=3).to_dict()
    assert scenario[field][1] != goal
    return scenario, scenario | {field: [scenario[field][0], goal]}


def _phones():
    phone = accord.load(ROOT / "examples" / "mobile-phone.toml")
    other = phone.profiles[0]
    return phone, type(phone)(phone.name, phone.space, [other, other])


@pytest.mark.parametrize(
    "twins",
    [
        lambda: _trails("colored-trails", "goals", [0, 0]),
        lambda: _trails("energy-trails:boards=2", "profiles", "observatory"),
        lambda: _trails("energy-trails:boards=2,scoring=cooperative", "profiles", "observatory"),
        lambda: [
            f"casino:first=food+water+firewood,second={order}"
            for order in ("water+food+firewood", "firewood+water+food")
        ],
        _phones,
    ],
)
def test_nothing_sent_during_play_depends_on_the_partners_secrets(twins, tmp_path, monkeypatch):
    sent = []
    for seed, twin in enumerate(twins()):
        monkeypatch.setattr(tables, "load", lambda *_, twin=twin: accord.load(twin))
        monkeypatch.setattr(tables, "as_agent", lambda name: tables.Player(name, Muttering()))
        table = Table(Seating("linear", "A game", "tom", 0, 20), seed, tmp_path, tmp_path)
        view = accord.load(twin).view(0)
        drafts = [list(view.encode(view.deals[n * len(view.deals) // 5])) for n in range(5)]
        seen = [table.state(), *map(table.appraise, drafts)]
        seen += [table.move(number, "propose", draft) for number, draft in enumerate(drafts)]
        table.abandon()
        sent.append(json.dumps(seen))
    assert sent[0] == sent[1]
    assert not list(tmp_path.iterdir())


def replay_of(result):
    events = [type(event)(**event.to_dict()) for event in result.events]
    return Replay({"labels": {}}, events, result.domain)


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
    replay.events[0].payload["agents"][1] = "person"
    verdict = replay.to_dict(None)["verdict"]
    harmless = (d for d in domain.deals if domain.utility(0, d) >= result.utilities[0] - 1e-9)
    best = max(0, max(domain.utility(1, deal) for deal in harmless) - domain.reservation(1))
    assert (verdict["better"] or verdict["made"])["gains"][1] == pytest.approx(best)


def test_any_payload_can_be_told():
    class Odd(accord.Negotiator):
        def act(self, turn):
            for kind in ("plan", "values", "reply", "worlds", "post", "beliefs", "new"):
                self.context.emit(kind, {"best": [3], "deal": "none", "count": "x"})
            return accord.Withdraw()

    told = replay_of(accord.negotiate("linear", [Odd(), "linear"])).to_dict(None)["events"]
    assert told[1]["text"] == 'plan: {"best": [3], "deal": "none", "count": "x"}'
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
        with closing(Recovery(new / "results", ROOT, own_code=False)) as recovery:
            return recovery.replay("0", 0, 0)

    assert replay().domain.name == "mobile-phone"
    with (new / "phone.toml").open("a") as file:
        file.write("discount = 0.5\n")
    changed = replay()
    assert changed.domain is None
    assert "phone.toml is missing, or has changed" in changed.notes[0].cause
    assert changed.to_dict(None)["events"][-1]["text"].startswith("Agreement")


def test_a_family_of_agents_is_not_trusted_as_a_domain(tmp_path):
    study = {"domains": "linear", "pairings": [["linear", "linear"]]}
    accord.studies.run(study, tmp_path, jobs=1, progress=False)
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as connection, connection:
        edit = "json_set(identity, '$.config.domain', 'negmas:own')"
        connection.execute(f"UPDATE cells SET identity = {edit}")
    with closing(Recovery(tmp_path, tmp_path, own_code=False)) as recovery:
        assert "--own-code" in str(recovery.replay("0", 0, 0).notes)
