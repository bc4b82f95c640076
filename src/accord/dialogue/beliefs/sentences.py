"""From text as people lay it out to its sentences, each with the line it starts on."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from accord.dialogue.beliefs.events import Sentence
from accord.dialogue.beliefs.patterns import LEADS_ON, TITLE

_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011", "''\"\"--", "\u200b\u00ad*`")
_MARKER = re.compile(r"^\s*(?:[-*+>\u2022\u2013\u2014]\s+|\(?\d+[.):]?\s+|\d+[.)](?=[^\W\d]))+")
_STORY_LABEL = re.compile(r"^story: ?", re.IGNORECASE)
_EXAM_LABEL = re.compile(r"(?:question|choices|options|answer|note) ?:", re.IGNORECASE)
_EXAM_CHOICES = re.compile(r"(?:choices|options) ?:", re.IGNORECASE)
_DIVISION = re.compile(r"(?:part|chapter|scene|story) \w+:?", re.IGNORECASE)
_END = re.compile(r"""(?<![.!?])[.!?]++["')]?(?=\s|$)|(?<=[a-z]{2})\.(?=[A-Z][a-z])""")
_ABBREVIATION = re.compile(rf"\b(?:{TITLE})$", re.IGNORECASE)
_UNFINISHED = re.compile(rf"(?:[,;]|\b(?:{LEADS_ON}))$", re.IGNORECASE)


def plain(text: str) -> str:
    """With typographic quotes, emphasis and odd spaces as a keyboard would have them."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())


def sentences_of(text: str, is_readable: Callable[[str], bool]) -> Iterator[Sentence]:
    """Only the grammar can tell a wrapped sentence from lines that lack their full stops."""
    for index, lines in enumerate(_runs(text)):
        whole = _joined(lines)
        parts = _parts(lines)
        has_stop = _END.search(whole.text[-3:])
        if len(parts) == 1 or not has_stop or all(is_readable(part.text) for part in parts):
            yield from parts
        elif _is_capitalised(parts[0].text) or (
            index == 0 and not is_readable(whole.text) and _is_title(parts[0].text)
        ):
            yield from (parts[0], _joined(parts[1:]))
        else:
            yield whole


def is_heading(sentence: Sentence, story: Sequence[Sentence]) -> bool:
    """True of the title and of "Part Two", which tell nothing. "# Earlier that day" does."""
    text = sentence.text.lstrip("# ")
    if _DIVISION.fullmatch(text) or (sentence.position and _EXAM_CHOICES.match(text)):
        return True
    if sentence.position or not story[1:] or story[1].line == sentence.line or _END.search(text):
        return False
    long_words = [word for word in text.split() if not re.fullmatch(LEADS_ON, word)]
    return sentence.text.startswith("#") or (
        all(word[0].isupper() for word in long_words) and bool(_END.search(story[1].text))
    )


def _runs(text: str) -> Iterator[list[Sentence]]:
    """The pieces of lines up to each full stop, blank line, heading or list item."""
    run: list[Sentence] = []
    is_quoted = False
    for number, raw in enumerate(text.split("\n"), 1):
        marker = _MARKER.match(raw)
        line = _STORY_LABEL.sub("", plain(raw[marker.end() :] if marker else raw))
        has_words = any(map(str.isalpha, line))
        is_label = line.startswith("#") or bool(_EXAM_LABEL.match(line))
        if run and (marker or is_label or not has_words):
            yield run
            run, is_quoted = [], False
        if is_label and has_words:  # Kept whole, so that no part of it passes for narration.
            yield [Sentence(number, line)]
        if is_label or not has_words:
            continue
        ends = [end.end() for end in _END.finditer(line) if _ends_sentence(line, end)]
        for start, end in pairwise([0, *ends, len(line)]):
            piece = _MARKER.sub("", f"{line[start:end]} ").strip()
            if any(map(str.isalpha, piece)):
                run.append(Sentence(number, piece))
            # Were speech cut at its full stops, the rest of it would pass for narration.
            is_quoted ^= piece.count('"') % 2 == 1
            has_ended = end < len(line) or ends[-1:] == [end]
            if run and has_ended and not is_quoted:
                yield run
                run = []
    if run:
        yield run


def _ends_sentence(line: str, end: re.Match[str]) -> bool:
    following = line[end.end() : end.end() + 2].strip()
    if end[0].endswith('"') and following[:1].islower():
        return False
    return not _ABBREVIATION.search(line[max(0, end.start() - 20) : end.start()])


def _parts(lines: list[Sentence]) -> list[Sentence]:
    groups, is_quoted = [[lines[0]]], False
    for before, line in pairwise(lines):
        is_wrapped = line.text[0].islower() and not groups[-1][0].text[0].islower()
        is_quoted ^= before.text.count('"') % 2 == 1
        if is_wrapped or is_quoted or _UNFINISHED.search(before.text[-20:]):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_joined(group) for group in groups]


def _joined(lines: list[Sentence]) -> Sentence:
    return Sentence(lines[0].line, " ".join(line.text for line in lines))


def _is_capitalised(text: str) -> bool:
    """Joined to the line below, "Part Two" would pass for the start of a name."""
    words = text.split()
    return len(words) > 1 and not any(word[0].islower() for word in words)


def _is_title(text: str) -> bool:
    return text.endswith(":") or bool(re.search(r"(?i:\b(?:story|test|task)\b)|[A-Z]\S*$", text))
