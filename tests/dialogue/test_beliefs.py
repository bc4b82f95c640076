"""The rules of witnessing and trust, Hi-ToM, and `accord beliefs`."""

import json
import math
import random
import re
from itertools import groupby, product
from pathlib import Path

import pytest

from accord import InputError
from accord.dialogue import infer_belief
from benchmarks.beliefs import outcomes_of

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/sally-anne.txt"
PEOPLE = ("Ann", "Bob", "Cy")
OPEN = "The speaker may be lying or mistaken."
HIDDEN = (
    "Ann, Bob and Cy are in the hall. The key is in the jar. Bob leaves. Cy leaves. "
    "Ann moves the key to the box."
)


def question(chain):
    thinking = "".join(f"{person} thinks " for person in chain).replace("thinks", "think", 1)
    return f"Where does {thinking}the key is?" if chain else "Where is the key?"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("Bob returns.", {"": "box", "Bob": "jar", "Ann Bob": "jar", "Bob Ann": "jar"}),
        ("Bob returns and opens the jar.", {"Bob": None, "Ann Bob": None, "Cy Bob": "jar"}),
        ("Bob returns and opens the box.", {"Bob": "box", "Ann Bob": "box"}),
        ("Bob is watching through the window.", {"Bob": "box", "Bob Ann": "box", "Ann Bob": "jar"}),
        (
            "Ann lies to Bob that the key is in the tin.",
            {"": "box", "Ann": "box", "Bob": "tin", "Ann Bob": "tin", "Cy Bob": "jar"},
        ),
        ('Ann says to Bob, "The key is in the tin."', {"Bob Ann": "tin", "Cy": "jar"}),
        ("Ann says that the key is in the tin.", {"Bob": "jar"}),
        (
            "Ann publicly announces that the key is in the tin.",
            {"Bob Cy": "tin", "Cy Ann Bob": "tin"},
        ),
        (
            "Ann publicly claims that the key is in the tin.",
            {"Bob": "tin", "Cy": "tin", "Bob Cy": "jar"},
        ),
        (
            "Bob tells Ann that the key is in the tin.",
            {"Ann": "box", "Bob Ann": "tin", "Ann Bob Ann": "tin"},
        ),
        ("Bob tells Ann that the key is in the box.", {"Ann Bob": "box"}),
        ("Bob tells Cy that the key is in the tin.", {"Cy": "jar"}),
        ("Cy tells Bob and Ann that the key is in the tin.", {"Ann": "box", "Ann Bob": "tin"}),
        ("Ann tells Bob where the key is. Bob tells Cy where it is.", {"Bob": "box", "Cy": "box"}),
        ("Cy tells Dee where the key is.", {"Dee": "jar"}),
        ("Cy returns and opens the jar. Cy tells Dee where the key is.", {"Dee": None}),
        ("Dee enters the hall.", {"Dee": None, "Ann Dee": None}),
    ],
)
def test_witnessing_and_trust(more, expected):
    for chain, place in expected.items():
        belief = infer_belief(f"{HIDDEN} {more}", question(chain.split()))
        assert (chain, belief.answer, belief.unread) == (chain, place, ())


def test_a_chain_may_be_a_thousand_minds_deep():
    story = f"{HIDDEN} Ann tells Bob that the key is in the tin."
    assert infer_belief(story, question(["Ann", "Bob"] * 500)).answer == "tin"
    assert infer_belief(story, question(["Ann", "Bob"] * 499 + ["Cy", "Ann"])).answer == "jar"


class Oracle:
    """The manual's rules for one key in one hall, on a table of every chain up to four deep."""

    def __init__(self):
        chains = (chain for depth in range(5) for chain in product(PEOPLE, repeat=depth))
        self.table = dict.fromkeys(chains, "jar")
        self.lines = ["Ann, Bob and Cy enter the hall.", "The key is in the jar."]
        self.left = dict.fromkeys(PEOPLE, math.inf)
        self.saw_until = dict.fromkeys(PEOPLE, math.inf)
        self.heard = {}

    def inside(self):
        return [person for person in PEOPLE if self.left[person] == math.inf]

    def walk(self, person, way_out):
        now = len(self.lines)
        if person in self.inside():
            self.left[person], self.saw_until[person] = now, min(self.saw_until[person], now)
            self.lines.append(f"{person} {way_out}.")
        else:
            self.left[person] = math.inf
            self.lines.append(f"{person} enters the hall.")

    def move(self, person, place, is_secret):
        witnesses = [person] if is_secret else self.inside()
        for each in PEOPLE:
            until = min(self.saw_until[each], len(self.lines))
            self.saw_until[each] = math.inf if each in witnesses else until
        self.table |= {chain: place for chain in self.table if set(chain) <= set(witnesses)}
        self.lines.append(f"{person} {'secretly ' * is_secret}moves the key to the {place}.")

    def tell(self, speaker, verb, listeners, place):
        news = max(min(self.left[speaker], len(self.lines)), self.heard.get((speaker, place), 0))
        believers = [person for person in listeners if self.saw_until[person] <= news]
        self.heard |= {(person, place): news for person in believers}
        thought = {person: self.table[person,] for person in PEOPLE}
        for chain in self.table:
            minds = [person for person, _ in groupby(chain)]
            others = set(minds) - {speaker}
            if not others or others - set(listeners) or (verb == "claims" and len(others) > 1):
                continue
            *outer, last = minds[:-1] if minds[-1] == speaker else minds
            watch_together = self.saw_until[speaker] == self.saw_until[last] == math.inf
            if not watch_together if speaker in outer else last in believers:
                self.table[chain] = place
            elif minds[-1] == speaker and verb != "claims":
                if thought[last] == place:
                    self.table[chain] = place
                elif not watch_together and self.table[chain] != place:
                    self.table[chain] = OPEN
        how = "privately" if "tells" in verb else "publicly"
        self.lines.append(f"{speaker} {how} {verb} that the key is in the {place}.")

    def play(self, rng):
        person, other = rng.sample(PEOPLE, 2)
        place, act = rng.choice(["jar", "box", "tin", "bag", "vase"]), rng.random()
        if act < 0.3:
            verb = rng.choice(["announces", "claims", f"tells {other}", f"tells {other}"])
            listeners = [other] if other in verb else [each for each in PEOPLE if each != person]
            self.tell(person, verb, listeners, place)
        elif act < 0.6 and person in self.inside():
            self.move(person, place, is_secret=rng.random() < 0.2)
        else:
            self.walk(person, rng.choice(["leaves", "exits the hall", "goes to the garden"]))


@pytest.mark.parametrize("seed", range(40))
def test_random_stories_agree_with_a_table_of_every_chain(seed):
    rng, oracle = random.Random(seed), Oracle()
    for _ in range(rng.randint(3, 14)):
        oracle.play(rng)
    story, chains = "\n".join(oracle.lines), [*oracle.table]
    for chain in chains[:13] + rng.sample(chains[13:], 7):
        if oracle.table[chain] == OPEN:
            with pytest.raises(InputError, match="lying or to be mistaken"):
                infer_belief(story, question(chain))
            continue
        belief = infer_belief(story, question(chain))
        assert (belief.answer, belief.unread) == (oracle.table[chain], ()), (story, chain)


def test_hi_tom(corpus):
    outcomes = outcomes_of(corpus / "hi-tom")
    assert not any(each.belief.unread for each in outcomes)
    for has_deception, target in ((False, 0.95), (True, 0.85)):
        agreed = [each.agrees for each in outcomes if each.has_deception == has_deception]
        assert len(agreed) == 300
        assert sum(agreed) / 300 >= target
    rows = re.findall(
        r"^\| (\d+(?:, \d+)+) \|", (ROOT / "docs/evidence/beliefs.md").read_text(), re.M
    )
    documented = {int(number) for row in rows for number in row.split(", ")}
    assert documented == {each.sample_id for each in outcomes if not each.agrees}


def test_the_command_shows_the_answer_its_graph_and_its_evidence(run):
    status, out, errors = run("beliefs", EXAMPLE, "--ask", "Where will Sally look for the marble?")
    assert (status, errors) == (0, "")
    assert out.startswith("Answer: basket\n")
    assert "marble is in basket" in out
    assert "Sally did not see it" in out


def test_json_and_unread_sentences(run):
    Path("story.txt").write_text(f"{HIDDEN}\nPart Two\n")
    status, out, errors = run("beliefs", "story.txt", "--ask", question(["Ann", "Bob"]), "--json")
    result = json.loads(out)
    assert status == 0
    assert re.fullmatch(r"story.txt, line 2: not read, as .*: Part Two\n", errors)
    assert set(result) == {"answer", "chain", "subject", "graph", "evidence", "unread"}
    assert (result["answer"], result["chain"], result["subject"]) == ("jar", ["Ann", "Bob"], "key")
    assert {"source": "key", "target": "jar", "relation": "is in"} in result["graph"]["edges"]
    assert [each["text"] for each in result["unread"]] == ["Part Two"]
    assert result["evidence"][-1] == {
        "line": 1,
        "text": "Ann moves the key to the box.",
        "effect": "Bob did not see it",
        "operations": [],
    }


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_the_command_gives_no_answer_that_an_unread_sentence_could_change(run, options):
    Path("story.txt").write_text(f"{HIDDEN}\nCy juggles.\n")
    status, out, errors = run("beliefs", "story.txt", "--ask", question(["Bob"]), *options)
    assert (status, out) == (2, "")
    assert re.search(r"story.txt: no answer.*\n  Line 2, 'Cy juggles.'", errors)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), (b"", "empty"), (b"Ann leaves. " * 9_000, "larger than the limit")],
    ids=["missing", "empty", "large"],
)
def test_a_bad_file_is_refused(run, content, message):
    if content is not None:
        Path("story.txt").write_bytes(content)
    status, out, errors = run("beliefs", "story.txt", "--ask", question([]))
    assert (status, out) == (2, "")
    assert re.search(f"story.txt.*{message}", errors)
