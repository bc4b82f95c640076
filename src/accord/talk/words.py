"""A text as plain words: lower case, with contractions spelt out and numbers read."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

Word = str | float

_PIECE = re.compile(
    r"""(?P<number>
        (?:(?<![^\s:=(])-)?  # A minus sign, and not the hyphen of "issue-1".
        (?:\d{1,3}(?:,\d{3}|[ ]000)+(?!\d) | \d{1,18} | (?<![^\s$€£])(?=\.\d))
        (?:\.\d{1,18})? (?:e[-+]\d\d)?
    ) (?:(?:st|nd|rd|th)\b)?
    | [^\W\d_]+(?:'[^\W\d_]+)? | [.,;!?\n%&+#/$€£¥👍👌✅🤝👎❌] | (?<=[ ])>(?=[ ])""",
    re.VERBOSE,
)
_REPEATED = re.compile(r"(.)(?=\1)")
_APOSTROPHES = str.maketrans("\u2018\u2019`\u00b4", "''''")
_ENDINGS = {"ll": "will", "d": "would", "m": "am", "re": "are", "ve": "have", "s": "is"}
_ANSWERS = ("accept", "agreed", "reject", "deal", "okay", "ok", "yes", "no")
"""Words that are known however they are mistyped."""
_SHORTEST_SLIPPED = 5
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    "couple": 2,
    "pair": 2,
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "grand": 1e3, "k": 1e3}
_SCALES |= {"million": 1e6, "billion": 1e9, "bn": 1e9}


@cache
def english() -> dict[str, Any]:
    return tomllib.loads(files("accord.talk").joinpath("english.toml").read_text("utf-8"))


def words_of(text: str) -> list[Word]:
    """Punctuation that shapes a sentence counts as a word, and a line's end as a semicolon."""
    text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).casefold()
    words: list[Word] = []
    for piece in _PIECE.finditer(text):
        if piece["number"]:
            words.append(float(re.sub("[, ]", "", piece["number"])))
        else:
            words += _spelt_out(piece[0].replace("\n", ";"))
    return _with_numbers(words)


def _spelt_out(word: str) -> list[str]:
    spellings: dict[str, str] = english()["spellings"]
    stem, _, ending = word.partition("'")
    if (bare := stem + ending) in spellings:
        return spellings[bare].split()
    if meant := next((each for each in _ANSWERS if is_slip(word, each)), None):
        return [meant]
    if ending == "t":
        return [stem.removesuffix("n"), "not"]
    return [stem, _ENDINGS[ending]] if ending in _ENDINGS else [bare]


def _with_numbers(words: list[Word]) -> list[Word]:
    """Each run such as "two thousand five hundred" or "2.5 million" becomes one number."""
    joined: list[Word] = []
    room = 0.0  # A number word below this adds to the last number, as "five" does to "twenty".
    for word, following in zip(words, [*words[1:], ""], strict=False):
        last = joined[-1] if joined else None
        if word in ("couple", "pair", *_SCALES) and last == "a":
            joined[-1] = last = 1.0
            if word in _NUMBERS:
                joined.pop()
        if word in _SCALES and isinstance(last, float):
            scale = _SCALES[str(word)]
            thousands = last // 1000 * 1000 if room and scale < 1000 else 0
            joined[-1], room = round(thousands + (last - thousands) * scale, 6), scale
        elif word in _NUMBERS:
            number = float(_NUMBERS[str(word)])
            if number < room and isinstance(last, float):
                joined[-1] = last + number
            else:
                joined.append(number)
            room = 10 if number >= 20 else 1
        elif not (word == "and" and room >= 100 and following in _NUMBERS):
            joined.append(word)
            room = 0
    return joined


def is_slip(typed: str, word: str) -> bool:
    """Whether they differ in repeated letters, or a long word has one dropped or two swapped."""
    if typed[0] != word[0] or typed == word:
        return False
    if _REPEATED.sub("", typed) == _REPEATED.sub("", word):
        return True
    inner = range(1, len(word) - 1) if len(word) >= _SHORTEST_SLIPPED else ()
    return any(
        typed in (word[:n] + word[n + 1 :], word[:n] + word[n + 1] + word[n] + word[n + 2 :])
        for n in inner
    )


def other_numbers(noun: str) -> set[str]:
    """What may be the plural of a singular, or the singular of a plural."""
    forms = {f"{noun}s", f"{noun}es"} if len(noun) > 1 else set()
    for plural, singular in (("ies", "y"), ("ves", "f"), ("ves", "fe"), ("es", ""), ("s", "")):
        if noun.endswith(plural) and len(noun) > len(plural) + 1:
            if plural != "es" or noun[-3] in "sxzho":
                forms.add(noun.removesuffix(plural) + singular)
        elif singular and noun.endswith(singular):
            forms.add(noun.removesuffix(singular) + plural)
    return forms
