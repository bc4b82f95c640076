"""How often `accord.understand` finds the deal that two people agreed, and their priorities.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.understanding
"""

import argparse
import json
import re
import time
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import accord
from accord.analysis.estimates import Estimate, clustered, rate_difference, rate_of
from accord.domains.issues.campsite import ITEMS
from benchmarks.corpus import corpus_folder

MESSAGES = Path(__file__).with_name("understanding.toml")
NUMBERS = {"no": 0, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4}
LEVELS = ("high", "middle", "low")


class Dialogue(NamedTuple):
    spec: str
    turns: list[tuple[int, str]]
    agreed: tuple[int, ...]
    """Seat 0's counts."""
    is_held_out: bool
    needs: Sequence[Sequence[str]] = ()
    """Each seat's items, the most needed first."""


def deal_or_no_deal() -> Iterator[Dialogue]:
    """Those that ended in a deal. The file has most from both sides, and each counts once."""
    seen = set()
    for line in (corpus_folder("deal-or-no-deal") / "val.txt").read_text("utf-8").splitlines():
        fields = dict(re.findall(r"<(input|dialogue|output)>(.*?)</\1>", line))
        said = [turn.split(":", 1) for turn in fields["dialogue"].split("<eos>")[:-1]]
        turns = [(int("THEM" in who), text.strip()) for who, text in said]
        whole = " ".join(text for _, text in turns)
        taken = re.findall(r"item\d=(\d+)", fields["output"])[:3]
        if taken and whole not in seen:
            seen.add(whole)
            spec = f"items:counts={'+'.join(fields['input'].split()[::2])},first=1+1+1,second=1+1+1"
            yield Dialogue(spec, turns, tuple(map(int, taken)), zlib.crc32(whole.encode()) % 2 == 1)


def casino() -> Iterator[Dialogue]:
    """Those that ended in a deal, without the turns in which a form was sent."""
    workers = ("mturk_agent_1", "mturk_agent_2")
    for file in ("casino_train.json", "casino_valid.json"):
        for record in json.loads((corpus_folder("casino") / file).read_text("utf-8")):
            log = record["chat_logs"]
            if log[-1]["text"] != "Accept-Deal":
                continue
            form = [turn for turn in log if turn["text"] == "Submit-Deal"][-1]
            taken = form["task_data"][
                "issue2youget" if form["id"] == workers[0] else "issue2theyget"
            ]
            typed = [turn for turn in log if not re.fullmatch(r"\w+-Deal", turn["text"])]
            needs = [record["participant_info"][worker]["value2issue"] for worker in workers]
            yield Dialogue(
                "casino",
                [(workers.index(turn["id"]), turn["text"]) for turn in typed],
                tuple(int(taken[item]) for item in ITEMS),
                record["dialogue_id"] % 2 == 1,
                [[each[level] for level in ("High", "Medium", "Low")] for each in needs],
            )


@cache
def domain_of(spec: str) -> Any:
    return accord.load(spec)


def simplest_rule(dialogue: Dialogue) -> tuple[int, ...] | None:
    """Reads only the last message that names an item.

    Each item goes to the last "I" or "you" before it, with the number before it or else whole.
    Those that it leaves out go to the side that does not get the first.
    """
    parts = domain_of(dialogue.spec).view(0).parts
    totals = {part.name.lower().removesuffix("s"): part.values[-1] for part in parts}
    for seat, text in reversed(dialogue.turns):
        words = re.findall(r"[a-z]+|\d+", text.lower())
        owner, counts = seat, dict[str, int]()
        for before, word in zip(["", *words], words, strict=False):
            owner = seat if word in ("i", "me") else 1 - seat if word == "you" else owner
            for item in (item for item in totals if word.removesuffix("s").endswith(item)):
                count = int(before) if before.isdigit() else NUMBERS.get(before, totals[item])
                counts[item] = totals[item] - count if owner else count
                if len(counts) == 1:
                    first_owner = owner
        if counts:
            return tuple(counts.get(item, total * first_owner) for item, total in totals.items())
    return None


def last_offer(acts: Sequence[accord.Act]) -> tuple[int, ...] | None:
    offers = [tuple(act.deal.values()) for act in acts if isinstance(act, accord.Propose)]
    return offers[-1] if offers else None


def shown(estimate: Estimate) -> str:
    return f"{estimate.mean:.1%} [{estimate.low:.1%}, {estimate.high:.1%}] of {estimate.n}"


def report_deals(name: str, dialogues: Sequence[Dialogue], model: str | None) -> None:
    def hits(model: str | None) -> Any:
        found = (
            last_offer(accord.understand(domain_of(d.spec), d.turns, model)) for d in dialogues
        )
        return np.array([a == d.agreed for a, d in zip(found, dialogues, strict=True)], dtype=float)

    start, rules = time.process_time(), hits(None)
    each = (time.process_time() - start) / sum(len(dialogue.turns) for dialogue in dialogues)
    simplest = np.array([simplest_rule(d) == d.agreed for d in dialogues], dtype=float)
    print(f"{name}: {shown(rate_of(rules))}, at {each * 1000:.1f} ms a message")
    print(f"  the simplest rule: {shown(rate_of(simplest))}")
    if model:
        helped = hits(model)
        print(f"  with the model: {shown(rate_of(helped))}")
        print(f"  its gain: {shown(rate_difference(helped - rules))}")


def report_claims(dialogues: Sequence[Dialogue]) -> None:
    """Each speaker's first claim about each item, against the priority that it was given."""
    rows = []
    for number, dialogue in enumerate(dialogues):
        first: dict[tuple[int, str], str] = {}
        claims = accord.understand(domain_of(dialogue.spec), dialogue.turns).claims
        for (seat, _), made in zip(dialogue.turns, claims, strict=True):
            for claim in made:
                first.setdefault((seat, claim.part), claim.importance)
        for (seat, item), said in first.items():
            rows.append((number, seat, LEVELS.index(said), dialogue.needs[seat].index(item)))
    numbers, seats, stated, true = np.array(rows).T
    speakers = len(set(zip(numbers, seats, strict=True))) / (2 * len(dialogues))
    right, opposite = (clustered(1.0 * (abs(stated - true) == gap), numbers) for gap in (0, 2))
    print(f"Claims, from {speakers:.0%} of speakers: {shown(right)}")
    print(f"  the opposite of the truth: {shown(opposite)}")
    for level, name in enumerate(LEVELS):
        print(f"  {name}: truly high, middle, low", np.bincount(true[stated == level], minlength=3))


def report_messages(model: str | None) -> None:
    """Replies to an offer over named issues. A wrong act is worse than a `Say`."""
    outcomes: dict[str, Counter[str]] = {"plain": Counter(), "paraphrased": Counter()}
    for case in tomllib.loads(MESSAGES.read_text("utf-8"))["cases"]:
        profiles = {seat: {"boxes": [{"pay": 1, "when": {}}]} for seat in ("first", "second")}
        domain = accord.issue_domain(case["issues"], profiles)
        opening = domain.describe(case["offer"])
        for wording, tally in outcomes.items():
            for text, meant in case[wording].items():
                act = accord.understand(domain, [(0, opening), (1, text)], model)[1]
                found = dict(act.deal) if isinstance(act, accord.Propose) else type(act).__name__
                is_right = found == (meant if isinstance(meant, str) else case["offer"] | meant)
                tally["right" if is_right else "only said" if found == "Say" else "wrong"] += 1
    for wording, tally in outcomes.items():
        right = rate_of(1.0 * (np.arange(tally.total()) < tally["right"]))
        print(f"Named issues, {wording}, {model or 'no model'}: {shown(right)}", dict(tally))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--half", choices=("held-out", "development"), default="held-out")
    parser.add_argument("--most", type=int, nargs=2, default=(None, None), help="Of each corpus")
    options = parser.parse_args()
    lewis, camp = (
        [each for each in corpus if each.is_held_out == (options.half == "held-out")][:most]
        for corpus, most in zip((deal_or_no_deal(), casino()), options.most, strict=True)
    )
    report_deals("Deal or No Deal", lewis, options.model)
    report_deals("CaSiNo", camp, options.model)
    report_claims(camp)
    report_messages(options.model)


if __name__ == "__main__":
    main()
