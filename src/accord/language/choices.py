"""Options as a model sees them, and the one that a loosely worded reply means."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from accord.core.errors import InputError, TooLargeError, quote

MAX_OPTIONS = 200

_SHORT = re.compile(r"[^\s,]{1,24}(?: [^\s,]{1,24})?")
_LONGEST_READ = 20_000
_TAGGED = re.compile(
    r"<answer>([^<]*)</answer>|\\boxed\s*\{(?:\s*\\[a-z]+\s*\{)?([^{}]*)\}", re.IGNORECASE
)
_FENCE = re.compile(r"```(?:\w*\n|json\b)?(.*?)```", re.DOTALL)
_DECORATION = " \t\n*`\"'\u201c\u201d\u2018\u2019()[]."
_ANSWER_KEYS = ("answer", "final_answer", "choice", "option", "decision", "vote", "response")
_ANSWER_IS = re.compile(
    r"\b(?:answer|choice|decision|vote|verdict)[*\s]{0,9}(?:is\b|would be\b|:)[:*\s]*"
    r"|\bI(?:'ll| will| would)? (?:choose|pick|select|prefer|vote(?: for)?|go with) ",
    re.IGNORECASE,
)
_LETTER = re.compile(r"(?:[Oo]ption )?([A-Za-z])(?:[*\]):]|\.(?!\w)|\s*\Z|\s+-\s)")
_NEGATED = re.compile(
    r"(?:(?:\b(?:not|never|neither|nor|cannot)|n['\u2019]t)(?: [\w']+){0,4}"
    r"|\b(?:reject|refuse|decline|avoid|against|except|than|\w+thing but)(?: option| the)?) \W?\Z",
    re.IGNORECASE,
)
_CLAUSE_ENDS = r"(?=[*`\"')\]]*(?:[,;:!]|\.(?!\w)|\s+[-\u2013(]|\u2014| *\n|\s*\Z))"
_ALSO_WORDS = frozenset(("a", "i", "no"))
_IS_PICKED = re.compile(rf"{_CLAUSE_ENDS}| is (?:the |my )?(?:best|right|correct|answer|choice)\b")
_CONCLUDES = re.compile(
    r"(?:[.,;:!?\n\u2013\u2014\u2026]|\b(?:so|thus|hence|therefore|then|but|actually|say))\W*\Z",
    re.IGNORECASE,
)
_SAYS_WHO = re.compile(r" (?:I|you|he|she|it|we|they|because|since|as)\b")
_COUNTERFACTUAL = re.compile(r"(?<=[.!?] )(?:Had|Were|Otherwise)\b[^.!?\n]*")
_AMOUNT_IS = re.compile(
    r"(?:\b(?:put(?:ting)?(?: in)?|contribut\w+|giv\w+|invest\w*|choose|say|is|be)|=)"
    r"(?: all| only| just)?[ *]*\Z",
    re.IGNORECASE,
)
_RANGE_GOES_ON = re.compile(r",? (?:or|to|and|-) \d")
_NUMBERED_LIST = re.compile(r"1[.)] +[^\W\d]")


@dataclass(frozen=True)
class Options:
    texts: tuple[str, ...]
    labels: tuple[str, ...]
    """What the model is to write: a short option itself, or a letter for a long one."""

    @property
    def lettered(self) -> bool:
        return self.labels != self.texts


def options_of(choices: Sequence[str]) -> Options:
    texts = tuple(" ".join(str(choice).split()) for choice in choices)
    if not all(texts):
        raise InputError("A choice is empty. Give each one some text.")
    are_short = all(map(_SHORT.fullmatch, texts))
    limit = MAX_OPTIONS if are_short else len(ascii_uppercase)
    if len(texts) > limit:
        raise TooLargeError(
            f"There are {len(texts):,} choices. The limit is {MAX_OPTIONS}, or "
            f"{len(ascii_uppercase)} if any is longer than two words."
        )
    folded = [text.casefold() for text in texts]
    for text in texts:
        if folded.count(text.casefold()) > 1:
            raise InputError(f"The choice {quote(text)} is given twice. Keep one.")
    return Options(texts, texts if are_short else tuple(ascii_uppercase[: len(texts)]))


def schema_of(options: Options) -> dict[str, Any]:
    """The JSON Schema of a reply that is one of the options."""
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(options.labels)}},
        "required": ["answer"],
        "additionalProperties": False,
    }


def is_structured(text: str, options: Options) -> bool:
    """Whether a reply follows `schema_of` the options."""
    answers = [{"answer": label} for label in options.labels]
    return text.startswith("{") and next(json_values(text), None) in answers


def is_loose(text: str, options: Options, cut_off: bool) -> bool:
    """Whether a reply seems to name an option, but among other words that could undo it."""
    is_plain = _exact(text, options) is not None or _declared(text[-_LONGEST_READ:])
    return not is_plain and read_choice(text, options, cut_off) is not None


def json_values(text: str) -> Iterator[Any]:
    """The objects and lists in a reply, in a fence or among other words."""
    text, decoder, end = text[:_LONGEST_READ], json.JSONDecoder(), 0
    for count, start in enumerate(re.finditer(r"[{\[]", text)):
        if count == 50:
            return
        if start.start() >= end:
            try:
                value, end = decoder.raw_decode(text, start.start())
            except (ValueError, RecursionError):
                continue
            yield value


def read_choice(text: str, options: Options, cut_off: bool = False) -> int | None:
    """None unless the reply clearly names one option. One that is cut off must open with it."""
    text = text[-_LONGEST_READ:].strip()
    if declared := _declared(text):
        meant = {
            _exact(each, options) if each[:1] in "{[" else read_choice(each, options)
            for each in declared
        }
        return meant.pop() if len(meant) == 1 else None
    if fence := _FENCE.search(text):
        text = fence[1].strip()
    if cut_off:  # Its last word may be half of another.
        text += "\u2026"
    if (found := _exact(text, options)) is not None:
        return found
    for marker in reversed(list(_ANSWER_IS.finditer(text))[-5:]):
        if (found := _opening(text[marker.end() :], options)) is not None:
            return _unless_revised(found, text[marker.end() :], options)
    if len({_opening(line, options) for line in text.splitlines()[:50]} - {None}) > 1:
        return None  # It goes through the options, a line for each.
    if (found := _opening(text, options)) is not None:
        return _unless_revised(found, text, options)
    return None if cut_off else _only_mention(text, options)


def _declared(text: str) -> list[str]:
    """The answers that a reply sets apart, in JSON or in a tag."""
    stated = [each for each in map(_stated, json_values(text)) if each is not None]
    return stated or [tag or box for tag, box in _TAGGED.findall(text)]


def _unless_revised(opening: int, text: str, options: Options) -> int | None:
    """An opening may be a figure of speech, as in "Yes, good question. He never read it, so no."

    One that stands alone falls to another option that is drawn as a conclusion. One that runs on
    into a sentence falls to any other option that ends a clause.
    """
    text = _COUNTERFACTUAL.sub("", text)
    runs_on = bool(re.match(r"[^.!:)\n,]*,", text))
    for name, index in _names(options):
        pattern = _mention(name)
        for found in pattern.finditer(text) if index != opening else ():
            before, after = text[max(0, found.start() - 60) : found.start()], text[found.end() :]
            if not found.start() or _NEGATED.search(before):
                continue
            concluded, ends = _CONCLUDES.search(before), _IS_PICKED.match(after)
            if name.isdigit() and not (concluded or _AMOUNT_IS.search(before)):
                continue
            if (ends and (concluded or runs_on)) or (concluded and _SAYS_WHO.match(after)):
                return None
        text = pattern.sub("_", text)
    return opening


def _stated(value: Any) -> str | None:
    if not isinstance(value, dict):
        return None
    fields = {key.casefold(): item for key, item in value.items()}
    keys = [key for key in _ANSWER_KEYS if key in fields] or list(fields) * (len(fields) == 1)
    item = fields[keys[0]] if keys else None
    if isinstance(item, bool):
        return ("yes" if item else "no") if keys[0] in _ANSWER_KEYS else None
    return str(item) if isinstance(item, str | int | float) else None


def _names(options: Options) -> list[tuple[str, int]]:
    """Longest first, so that "green box" is not taken for "green"."""
    pairs = zip(options.texts, options.labels, strict=True)
    names = {name: index for index, pair in enumerate(pairs) for name in pair}
    return sorted(names.items(), key=lambda item: -len(item[0]))


def _pattern(name: str) -> str:
    words = re.split(r"[ _]", name.rstrip(".") or name)
    return "[ _]".join(map(re.escape, words)) + r"(?![\w/]|[.,-]\d|['\u2019]\w)"


def _mention(name: str, ending: str = "") -> re.Pattern[str]:
    flags = re.IGNORECASE if len(name) > 1 else re.NOFLAG
    return re.compile(rf"(?<![\w/'\u2019-])(?<!\d[.,]){_pattern(name)}{ending}", flags)


def _exact(text: str, options: Options) -> int | None:
    for candidate in (text.casefold(), text.strip(_DECORATION + "!").casefold()):
        for name, index in _names(options):
            if candidate == name.casefold():
                return index
    start = candidate.removeprefix("i ")  # "I accept" for "Accept the last offer".
    begun = [n for n, each in enumerate(options.texts) if each.casefold().startswith(f"{start} ")]
    return begun[0] if options.lettered and len(begun) == 1 and len(start) > 3 else None


def _opening(text: str, options: Options) -> int | None:
    text = text.lstrip(_DECORATION.removesuffix("."))
    if _NUMBERED_LIST.match(text):
        return None
    for name, index in _names(options):
        if found := re.match(_pattern(name) + _CLAUSE_ENDS, text, re.IGNORECASE):
            return None if _goes_on_listing(text[found.end() :], options) else index
    letter = _LETTER.match(text)
    if not letter or (not options.lettered and all(map(_is_label_itself, options.labels))):
        return None
    position, rest = ascii_uppercase.index(letter[1].upper()), text[letter.end() :]
    if not options.lettered and rest.strip(_DECORATION):  # It was shown no letters.
        return _only_mention(rest.partition("\n")[0], options)
    return position if position < len(options.texts) else None


def _is_label_itself(option: str) -> bool:
    """Then a stray letter cannot be meant as a place in the list."""
    return len(option) == 1 or option.isdigit()


def _goes_on_listing(rest: str, options: Options) -> bool:
    """As in "yes, no" or "A, B or C", which only repeat the options."""
    labels = "|".join(map(_pattern, options.labels))
    listing = rf",\s*(?:or |and )?(?:{labels})(?:{_CLAUSE_ENDS}| or | and )"
    return bool(re.match(listing, rest, re.IGNORECASE))


def _only_mention(text: str, options: Options) -> int | None:
    """A number counts only as a stated amount, since prompts name players, rounds and coins."""
    mentioned, picked = set(), set()
    for name, index in _names(options):
        ending = rf"(?:{_CLAUSE_ENDS}|(?= (?:or|and) ))" if name.casefold() in _ALSO_WORDS else ""
        pattern = _mention(name, ending)
        for found in pattern.finditer(text):
            before, after = text[max(0, found.start() - 60) : found.start()], text[found.end() :]
            if name.isdigit() and not _AMOUNT_IS.search(before):
                continue
            if _NEGATED.search(before) or _RANGE_GOES_ON.match(after):
                return None
            mentioned.add(index)
            if len(name) > 1 or name.isdigit() or _IS_PICKED.match(after):
                picked.add(index)
        text = text if name.isdigit() else pattern.sub("\u2026", text)
    return picked.pop() if len(mentioned) == len(picked) == 1 else None
