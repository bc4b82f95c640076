"""A dialogue as events: each turn, and after it what each character believes."""

from collections.abc import Sequence

from accord.core.arrays import Floats
from accord.core.events import EventLog
from accord.dialogue.dialogues import Dialogue
from accord.dialogue.graph import NEEDS
from accord.dialogue.perspectives import ORDERS, Perspective
from accord.dialogue.predictions import Predicts
from accord.dialogue.progress import silent


def record(dialogue: Dialogue, ranker: Predicts | None = None) -> EventLog:
    """A ranker that models needs adds each character's belief about its partner's."""
    scene, log = dialogue.scene, EventLog()
    names = [character.name for character in scene.characters]
    perspectives = [Perspective(scene, name, dialogue.turns) for name in names]
    orders = (
        ranker.predict(perspectives, [], silent).orders if ranker and ranker.models_needs else {}
    )
    start = {"scene": scene.name, "description": scene.description, "agents": names}
    latest = log.record("start", start)
    for step, turn in enumerate((None, *dialogue.turns)):
        if turn:
            speaker = names.index(turn.speaker)
            latest = log.record(turn.task, {"text": turn.text}, actor=speaker, parent=latest)
        for seat, perspective in enumerate(perspectives):
            thoughts = {}
            if not step or perspective.graphs[step].edges != perspective.graphs[step - 1].edges:
                thoughts["graph"] = perspective.graphs[step].to_dict()
            if perspective in orders and not (turn and perspective.is_own(turn)):
                partner = names.index(perspective.partner.name)
                thoughts["beliefs"] = {
                    "partner": partner,
                    **_needs(perspective, orders[perspective][step]),
                }
            for kind, payload in thoughts.items():
                log.record(kind, payload, actor=seat, audience=(seat,), parent=latest)
    return log


def order_in_words(things: Sequence[str]) -> str:
    return ", then ".join(things)


def _needs(perspective: Perspective, chances: Floats) -> dict[str, object]:
    names = (order_in_words([perspective.stakes[place] for place in order]) for order in ORDERS)
    needs = perspective.needs(chances)
    likeliest = (
        max((edge for edge in needs if edge.relation is relation), key=needs.__getitem__)
        for relation in NEEDS
    )
    return {
        "goals": dict(zip(names, chances.tolist(), strict=True)),
        "edges": [{**edge._asdict(), "chance": needs[edge]} for edge in likeliest],
    }
