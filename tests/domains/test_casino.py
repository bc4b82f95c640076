import json

import pytest

import accord
from accord.studies.negotiations import NegotiationTrial

SPEC = "casino:first=water+food+firewood,second=firewood+water+food"
WORKERS = ("mturk_agent_1", "mturk_agent_2")


def record(first="Water Food Firewood", second="Firewood Water Food"):
    """With the second worker first, as half of CaSiNo's records have it."""
    levels = ("High", "Medium", "Low")
    orders = {WORKERS[1]: second, WORKERS[0]: first}
    return {
        "participant_info": {
            worker: {"value2issue": dict(zip(levels, order.split(), strict=True))}
            for worker, order in orders.items()
        }
    }


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "casino_valid.json"
    path.write_text(json.dumps([record("Food Water Firewood"), record()]))
    return path


def test_a_package_is_worth_five_four_or_three_and_walking_away_five():
    domain, deal = accord.load(SPEC), {"Food": 1, "Water": 3, "Firewood": 0}
    assert [domain.utility(seat, deal) for seat in (0, 1)] == [3 * 5 + 4, 3 * 5 + 2 * 3]
    assert [domain.reservation(seat) for seat in (0, 1)] == [5, 5]
    assert (domain.name, accord.analyze(domain).to_dict()["n_deals"]) == (SPEC, 64)


def test_every_dialogue_of_the_corpus_scores_as_its_workers_were_paid(corpus):
    checked = 0
    for path in sorted((corpus / "casino").glob("casino_*.json")):
        for number, row in enumerate(json.loads(path.read_text(encoding="utf-8"))):
            domain = accord.load(f"casino:file={path},dialogue={number}")
            *_, offer, ending = row["chat_logs"]
            points = [domain.reservation(seat) for seat in (0, 1)]
            if ending["text"] != "Walk-Away":
                side = "issue2youget" if offer["id"] == WORKERS[0] else "issue2theyget"
                deal = {item: int(count) for item, count in offer["task_data"][side].items()}
                points = [domain.utility(seat, deal) for seat in (0, 1)]
            outcomes = (row["participant_info"][worker]["outcomes"] for worker in WORKERS)
            assert points == [outcome["points_scored"] for outcome in outcomes], (path, number)
            checked += 1
    assert checked >= 930


def test_the_seed_draws_what_the_spec_leaves_open(file):
    def names(spec, seeds):
        return {accord.load(spec, seed).name for seed in range(seeds)}

    assert len(names("casino", 250)) == 36
    assert len(names("casino:first=Water > Food > Firewood", 40)) == 6
    assert len(names(f"casino:file={file}", 10)) == 2
    assert accord.load("casino", 3) == accord.load(accord.load("casino", 3).name)


def test_a_file_of_many_says_what_to_type_and_one_record_loads(file):
    with pytest.raises(accord.InputError, match="2 of CaSiNo's scenarios") as refusal:
        accord.load(file)
    spec = "casino:" + str(refusal.value).rpartition("casino:")[2]
    assert accord.load(spec.replace("dialogue=0", "dialogue=1")) == accord.load(SPEC)
    for alone in (record(), [record()]):
        file.write_text(json.dumps(alone), encoding="utf-16")
        assert accord.load(file) == accord.load(record()) == accord.load(SPEC)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("first=food+food+water", "first: name each item once"),
        ("second=water", "second: name each item once"),
        ("dialogue=1", "name the file too"),
        ("file={file},dialogue=2", "from 0 to 1"),
        ("file={file},first=food+water+firewood", "Leave out first and second"),
        ("file={file}x", "no such file"),
    ],
)
def test_a_bad_spec_is_refused(file, parameters, message):
    with pytest.raises(accord.InputError, match=message):
        accord.load("casino:" + parameters.format(file=file))


def test_a_bad_record_is_refused_with_its_place(file):
    file.write_text(json.dumps([record(), record(second="Food Food Water")]))
    with pytest.raises(accord.InputError, match=r"record 2: participant_info\.mturk_agent_2"):
        accord.load(file)


def test_an_edited_file_is_read_again_and_never_mixed_with_old_results(file):
    spec = f"casino:file={file},dialogue=0"
    trial = NegotiationTrial({"domain": spec, "agents": ["boulware", "linear"]})
    version, domain = trial.version(), accord.load(spec)
    file.write_text(json.dumps([record()]))
    assert trial.version() != version
    assert accord.load(spec) == accord.load(SPEC) != domain


def test_the_command_line_plays_it(run):
    status, out, _ = run("negotiate", SPEC, "--agents", "linear", "conceder")
    assert (status, "as the second camper" in out, "Agreement" in out) == (0, True, True)
