"""The graph of one chain of minds: what A thinks B thinks ... is so.

No table of chains is kept. One pass over the story gives any chain's operations, so the cost does
not grow with the number of chains that could be asked about.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from accord.dialogue.beliefs.readings import Reading
from accord.dialogue.beliefs.witnessing import Observation, Report, Sight, located
from accord.dialogue.graph import Edge, Operation


@dataclass(frozen=True)
class Update:
    observation: Observation
    obstacle: str | None
    """Why it did not reach the chain, or None if it did."""
    operations: tuple[Operation, ...]


def updates_of(
    chain: Sequence[str],
    observations: Iterable[Observation],
    people: Collection[str],
    reading: Reading,
) -> Iterator[Update]:
    """The empty chain is the real world."""
    # People know their own minds: "A thinks A thinks" is "A thinks".
    minds = [person for person, _ in groupby(chain)]
    inner = [*dict.fromkeys(minds[1:])]
    held: dict[str, Edge] = {}
    for observation in observations:
        if isinstance(observation, Sight):
            obstacle = _unseen(observation, minds[:1], inner)
        else:
            obstacle = _unbelieved(observation, minds, reading)
        operations = () if obstacle else tuple(_revise(held, observation, people))
        yield Update(observation, obstacle, operations)


def _unseen(sight: Sight, outermost: list[str], inner: list[str]) -> str | None:
    for person in outermost:
        if person not in sight.witnesses and person not in sight.spies:
            return f"{person} did not see it"
    for person in inner:
        if person not in sight.witnesses:
            is_spy = person in sight.spies
            return f"{person} saw it unnoticed" if is_spy else f"{person} did not see it"
    return None


def _unbelieved(report: Report, minds: list[str], reading: Reading) -> str | None:
    listeners = [person for person in dict.fromkeys(minds) if person != report.speaker]
    if not minds:
        return "words move nothing"
    if not listeners:
        return "speaking changes no belief of the speaker's"
    for person in listeners:
        if person not in report.listeners:
            return f"{person} did not hear it"
    # One need not believe a report to see that another does, so only the last listener counts.
    depth = len(minds) - (2 if minds[-1] == report.speaker else 1)
    believers = report.seeming_believers if depth else report.believers
    if report.speaker in minds[:depth]:
        believers = report.expected_believers
    is_about_speaker = minds[-1] == report.speaker and not report.is_claim
    if minds[depth] not in believers and not (
        is_about_speaker and _seems_sincere(report, minds[depth], reading)
    ):
        return f"{minds[depth]} knows better than {report.speaker}"
    if report.is_claim and len(listeners) > 1:
        return f"{listeners[0]} cannot tell whether {listeners[1]} believes the claim"
    return None


def _seems_sincere(report: Report, listener: str, reading: Reading) -> bool:
    """To one who needed no telling, or who knows better."""
    if listener in report.agreeing:
        return True
    reading.sentence = report.sentence
    return listener in report.expected_believers and reading.may(
        f"{listener} knows better, and may take {report.speaker} to be lying or to be mistaken"
    )


def _revise(
    held: dict[str, Edge], observation: Observation, people: Collection[str]
) -> Iterator[Operation]:
    edges = observation.edges if isinstance(observation, Sight) else (observation.edge,)
    for edge in edges:
        subject = located(edge)[0]
        if (old := held.get(subject)) != edge:
            yield from [Operation("DEL", old)] if old else ()
            yield Operation("ADD", edge)
            held[subject] = edge
    if isinstance(observation, Sight) and (place := observation.room or observation.container):
        seen = set(edges)
        for subject, edge in [*held.items()]:
            is_visible = (subject in people) == bool(observation.room)
            if edge.target == place and is_visible and edge not in seen:
                yield Operation("DEL", held.pop(subject))
