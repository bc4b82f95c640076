"""Which of the sentences that were not read could change an answer.

Such a sentence may say anything: that a thing was moved, that someone left, cannot see, or was
told. So it bears on every question, unless what was read settles the answer whatever it says.
"""

import re
from collections.abc import Sequence

from accord.dialogue.beliefs.events import Doubt, Look, Put, Sentence, Step, Story, Tell
from accord.dialogue.beliefs.noun_phrases import key_of, noun_key
from accord.dialogue.beliefs.nouns import head_of, singular
from accord.dialogue.beliefs.patterns import either
from accord.dialogue.beliefs.questions import Question

FRAME = either(
    r"""if, unless, whether, would, could, might, will, had, \w+'d, before\w*, earlier, ago,
    already, previous\w*, yesterday, last, back, first, origin\w*, initial\w*, start\w*,
    beg[aiu]n\w*, dream\w*, imagin\w*, pretend\w*, suppos\w*, plan\w*, following, follows, next,
    story, true, false, happen\w*, forg[eo]t\w*, memory, remember\w*"""
)
"""With one of these a sentence may say when, or whether, the others happen."""


def may_bear(unread: Sentence, story: Story, steps: Sequence[Step], question: Question) -> bool:
    subject, minds = question.subject, set(question.chain)
    words = re.findall(r"[\w']+", key_of(unread.text))
    is_frame = unread.text.endswith(":") or any(re.fullmatch(FRAME, word) for word in words)
    # One that has the thing's name may bring in a second of that name.
    if is_frame or head_of(noun_key(subject)) in map(singular, words):
        return True
    about = [step for step in steps if _may_concern(step, question)]
    if not about or subject in story.people:
        return True
    sentence, event = about[0 if question.is_about_start else -1]
    if not (isinstance(event, Put) and event.place):
        return True
    if question.is_about_start:
        is_later = unread.position > sentence.position
        return bool(minds) or not is_later or bool({"it", "they", "them"} & {*words})
    # Whoever moves a thing knows where to, whatever came before. Of onlookers that is not certain.
    is_move = bool(event.people) and not event.is_reminder and minds <= {*event.people[:1]}
    names = (noun_key(subject), *minds, *event.people, noun_key(event.place).split()[-1])
    is_spelt_out = all(key_of(name) in key_of(sentence.text) for name in names)
    return not (is_move and is_spelt_out and unread.position < sentence.position)


def unknown_start(steps: Sequence[Step], question: Question) -> list[Doubt]:
    """What is first heard of as it is moved was somewhere else at the beginning."""
    for sentence, event in steps if question.is_about_start else ():
        if isinstance(event, Put) and event.thing == question.subject:
            reason = f"it does not say where the {event.thing} was before"
            return [Doubt(sentence, reason)] if event.is_from_elsewhere else []
    return []


def _may_concern(step: Step, question: Question) -> bool:
    match step[1]:
        case Put(thing=thing):
            return thing == question.subject
        case Tell(thing=thing):
            return bool(question.chain) and thing == question.subject
        case Look():
            return bool(question.chain)
    return False
