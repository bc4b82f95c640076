"""A model's rewording of a message, which is sent only if it says the same."""

from accord.language.errors import UnusableReplyError
from accord.language.mind import SeatModel
from accord.language.model import Prompt
from accord.language.spans import Span
from accord.language.templates import Templates
from accord.talk.listener import MOST_CHARACTERS
from accord.talk.proofreading import numbers_in
from accord.talk.speaker import Speaker, Words


async def reworded(
    draft: Words, speaker: Speaker, model: SeatModel, templates: Templates, span: Span
) -> str:
    """The model's words, or else the draft's, and then the span has an `unsent` event.

    The model is shown the draft and nothing else: no utility, and no word of a partner's.
    """
    task = templates("voice.reword", draft=draft.text)
    prompt = Prompt(templates("voice.instructions"), task=task, form=templates("voice.form"))
    try:
        reply = await model.write(prompt, span, placeholder=draft.text)
    except UnusableReplyError:
        span.note("unsent", words="", reason="there was no usable reply")
        return draft.text
    # On one line, so that no part of it can pose as another line of a transcript.
    text = " ".join(reply.text.split()).strip('" ')
    if reason := "it was cut off" if reply.cut_off else _fault(text, draft, speaker):
        span.note("unsent", words=text, reason=reason)
        return draft.text
    return text


def _fault(text: str, draft: Words, speaker: Speaker) -> str | None:
    if not text or not text.isprintable():
        return "it is not plain text"
    if len(text) > min(3 * len(draft.text) + 100, MOST_CHARACTERS):
        return "it is too long"
    if numbers_in(text) - numbers_in(draft.text):
        return "it adds a number"
    return speaker.misreading(text, draft)
