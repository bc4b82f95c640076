"""From a sentence to its clauses. A sentence is read whole or not at all."""

import re
from dataclasses import dataclass, replace
from functools import cache

from accord.dialogue.beliefs.nouns import QUALITY
from accord.dialogue.beliefs.patterns import (
    AFTERTHOUGHT,
    DETERMINER,
    ERRAND,
    HOW,
    INTO,
    IS,
    NOUN,
    PARTICIPLE,
    RELATIONS,
    SECRETLY,
    SUBJECT,
    SUBJECTS,
    THING,
    THINGS,
    WHEN,
    WITHIN,
    WORD,
    either,
    marked,
    pattern,
    unmarked,
    verbs,
)

MAX_SENTENCE_CHARACTERS = 500

_PUT = verbs(
    "put place hide hid hidden move take took taken transfer carry bring brought drop set store "
    "stash tuck slip shift relocate return leave left lay laid throw threw stick stuck switch"
)
_TAKE = verbs("take took taken remove grab pick steal stole stolen retrieve get got fetch pull")
_GO = verbs(
    "go went gone come came walk run ran step head hurry move wander rush sneak snuck travel "
    "journey"
)
_LEAVE = verbs("leave left exit depart")
_SEE = verbs("see saw seen notice spot")
_WATCH = verbs("watch observe")
_FIND = verbs("find found discover")
_STAY = verbs("stay remain wait sit sat stand stood play")
_TELL = verbs("tell told inform assure text message email")
_SAY = verbs("say said whisper announce claim shout declare state lie mention")
_FEEL = verbs("like love dislike hate prefer want need")
_FIDGET = verbs(
    "smile laugh giggle yawn nod wave sing sang whistle sit sat close shut cover greet wear wore "
    "play read"
)
_CALL = verbs("call phone telephone ring rang text message email")
_CHAT = verbs("talk chat speak spoke write wrote")
_HAS = rf"(?:has|have|had)(?! {PARTICIPLE}\b)"
_MOOD = either(
    "happy, sad, hungry, thirsty, tired, bored, naughty, curious, friends, sisters, brothers, "
    f"siblings, colleagues, closed, shut, opaque, {QUALITY}"
)
_WEATHER = either("sunny, rainy, cold, warm, hot, windy, lovely, beautiful, nice, quiet")
_SCENERY = re.compile(
    rf"(?:it {IS} (?:raining|snowing|{_WEATHER}|a {_WEATHER}(?:,? {_WEATHER})? (?:day|morning|"
    rf"afternoon))|the (?:sun {IS} shining|weather {IS} {_WEATHER}))(?: outside)?|the end",
    re.IGNORECASE,
)

_OUTING = either("shower, bath, break, nap")
_SPORT = either("shopping, swimming, fishing, running, jogging")

_OUT_OF = rf"(?:from(?: {WITHIN})?|out of|out from|off|off of)"
_FROM = rf"{_OUT_OF} {THING}"
_SOURCE = rf"{_OUT_OF} (?P<source>{THING})"
_PLACE = rf"(?P<place>{THING})(?P<within> (?!{WHEN}(?![\w'-])){WITHIN} {NOUN})?"
_SIDE = "(?P<side>outside|outdoors|upstairs|downstairs)"
_COVER = rf" (?:through|from|from behind|on) (?:outside|{NOUN})"
_CLAUSE_WORD = either(
    "and, or, but, then, so, that, which, who, when, while, after, before, as, until, unless, "
    "because, if, without, only, how, where, by, since"
)
_REST = rf"(?: (?!{_CLAUSE_WORD}\b)[\w'-]+){{0,10}}"
_WHY = (
    rf"(?P<errand> (?:to {ERRAND}|for (?:an?|some|lunch|dinner|breakfast|work|school))\b{_REST})??"
)
_OPENING = either("window, keyhole, door, doorway, curtains?, crack, gap, hole")
_NOT = r"(?:(?:does|do|did|has|have)(?: not|n't)|never)"
_SAID = (
    rf"(?:,? (?:and says|and said|saying))?(?: that|[,:])? (?:(?P<topic>{THING}|he|she)(?: {IS}|'s)"
    rf"(?: {HOW})*(?: hidden)? {WITHIN}|(?:i|{SUBJECT})(?: has| had| have)? {_PUT} "
    rf"(?P<moved>{THING})(?: {_FROM})? {INTO}) {_PLACE}"
)
_HEARERS = rf"(?P<hearers>{SUBJECTS}|the others)(?: in the room)?(?: {AFTERTHOUGHT})*"

# The first that fits wins.
_PREDICATES = (
    ("tell", rf"(?:(?:lies|lied) and )?{_TELL} {_HEARERS}{_SAID}"),
    ("tell", rf"{_SAY}(?: {AFTERTHOUGHT}| aloud| out loud)*(?: to {_HEARERS})?{_SAID}"),
    ("tell", rf"(?:{_CALL}|{_CHAT} to) {_HEARERS},? (?:to say|saying){_SAID}"),
    ("tell", rf"(?:{_TELL}|{verbs('show')}) {_HEARERS} where (?P<topic>{THING}) {IS}"),
    ("outing", rf"(?:{verbs('take took')}|has|have|had) (?:an?|the) {_OUTING}"),
    ("ride", rf"{verbs('take took')} (?:an?|the) (?P<vehicle>bus|train|taxi) "
     rf"(?:home|to (?P<room>{NOUN}))"),
    ("sleep", rf"{verbs('fall fell')} asleep|{verbs('go went')} to sleep"),
    ("wake", rf"{verbs('wake woke')}(?: up)?"),
    ("leave", rf"{verbs('take took')} a (?:walk|stroll){_WHY}"),
    ("leave", rf"{verbs('go went')}(?: out)? {_SPORT}"),
    ("return", rf"(?:{_GO} back|{IS} back|(?:gets?|got) back|{verbs('return come came')} home|"
     rf"{verbs('return')})(?: in| inside| home)?(?: from (?:outside|{NOUN}))?"
     rf"(?: {INTO} (?P<room>{NOUN}))??(?: from (?:outside|{NOUN}))?{_WHY}"),
    ("return", rf"re-?{verbs('enter')}(?: (?P<room>{NOUN}))?"),
    ("enter", rf"{_GO}(?: back)? {_SIDE}{_WHY}"),
    ("leave", rf"(?:{_GO}(?: out| away| off| home)|{verbs('go went gone')}(?= (?:to|for) ))"
     rf"(?: of (?P<room>{NOUN}))?{_WHY}"),
    ("enter", rf"{_GO}(?: out| off| over| outside| upstairs| downstairs)? "
     rf"(?:into|in to|to|in|inside) (?P<room>{NOUN})(?: with (?P<others>{SUBJECTS}))?{_WHY}"),
    ("enter", rf"(?:{_GO} (?:in|inside)|{verbs('arrive')}(?: (?:in|at) (?P<room>{NOUN}))?){_WHY}"),
    ("enter", rf"{verbs('enter')}(?: (?:into )?(?P<room>{NOUN}))?"
     rf"(?: with (?P<others>{SUBJECTS}))?{_WHY}"),
    ("enter", rf"{verbs('join')} {SUBJECTS} in (?P<room>{NOUN})"),
    ("put", rf"{_PUT} (?P<things>{THINGS})(?: out| away)?(?: {_SOURCE})?"
     rf"(?: back| right| straight| deep| {HOW})? "
     rf"(?:{INTO} {_PLACE}(?: {_FROM})?|there|inside)"),
    ("put", rf"{_PUT} (?P<things>{THINGS}) (?P<back>back)"),
    ("leave", rf"{_LEAVE}(?: (?:from )?(?P<room>{NOUN}))?(?: with (?P<others>{SUBJECTS}))?{_WHY}"),
    ("take", rf"{_TAKE}(?: up| out)? (?P<things>{THINGS})(?: up| out)?(?: {_SOURCE})?"
     r"(?: with (?:him|her|them))?"),
    ("give", rf"{verbs('give gave given hand pass')} (?P<things>{THINGS}) to (?P<taker>{SUBJECT})"),
    ("give", rf"{verbs('give gave given hand pass')} (?P<taker>{SUBJECT}) "
     rf"(?P<things>(?={DETERMINER} ){NOUN})"),
    ("find", rf"(?:{_SEE}|{_FIND}|{_HAS}|keeps|kept)(?: that)? (?P<things>{THINGS})(?: {IS})? "
     rf"{WITHIN} {_PLACE}"),
    ("passive", rf"(?:{IS}|has been|have been|gets|got)(?: {HOW})* (?!\w+ing ){_PUT}(?: {_FROM})? "
     rf"{INTO} {_PLACE}(?: by (?P<others>{SUBJECTS}))?"),
    ("away", rf"{IS}(?: still)? (?:away|out|gone|absent|not there|not (?:in|inside) the room|"
     rf"out of the room)(?: playing)?{_WHY}"),
    ("distracted", rf"(?:{IS}(?: not|n't) (?:looking|watching)|{IS} (?:asleep|sleeping|distracted)|"
     rf"sleeps|slept|(?:{IS} )?{verbs('look')} away|{verbs('turn')} (?:away|(?:his|her) back)|"
     rf"{verbs('close shut cover')} (?:his|her|their) eyes)"),
    ("be", rf"(?:{IS}(?: {HOW})*(?: {_STAY}| lying| located| kept)?|{_STAY}|lies|lay)(?: together)?"
     rf" (?:{WITHIN} {_PLACE}|{_SIDE}|there|here|present|behind|inside)(?: playing)?"
     rf"(?: with (?P<others>{SUBJECTS}))?"),
    ("be", verbs("stay remain")),
    ("contain", rf"{verbs('contain')} (?P<things>{THINGS})"),
    ("saw", rf"(?:{_SEE}|{_WATCH})(?: (?:this|that|it|(?:him|her|{SUBJECT}) do (?:it|this|so))"
     rf"(?: happen)?| everything| it all)(?P<cover>{_COVER})?"),
    ("idle", rf"(?:{IS} )?{_WATCH} (?:the |an? )?(?:tv|television|film|movie)"),
    ("watch", rf"(?:{IS} (?:{HOW} )*)?{_WATCH}(?: (?P<watched>{SUBJECTS}))?(?P<cover>{_COVER})?"),
    ("peek", rf"(?:{IS} (?:{HOW} )*)?(?:{verbs('peek peep')}(?: in| back)?|"
     rf"{verbs('look')}(?: in| back)?(?= through (?:{DETERMINER} )(?:\w+ )?{_OPENING}\b))"
     rf"(?P<cover>{_COVER})?"),
    ("look", rf"(?:{verbs('open check search')}|{verbs('look search')}(?: for {THING})? "
     rf"(?:in|inside|into|under|behind)) (?P<place>{THING})"),
    ("have", rf"(?:{_HAS}|owns|owned|holds|held|{IS} holding) (?P<things>{THINGS})"),
    ("notice", rf"(?:{_SEE}|{_FIND}) (?P<things>{THINGS})"),
    ("lose", rf"{verbs('lose lost eat ate drink drank')} (?P<things>{THINGS})"),
    ("missed", rf"{_NOT} (?:{_SEE}|know)(?: about)?(?: this| that| it| anything| him| her)?"
     r"(?: happen)?"),
    ("deny", rf"{_NOT} (?:{_LEAVE}(?: the room)?|go (?:out|away|anywhere)|move|say anything|"
     rf"(?:{_TELL}|move|touch) (?:anyone|{THING}|him|her)(?: anything)?)"),
    ("wish", rf"(?:{_FEEL}|{verbs('plan intend')}) to(?P<errand>{_REST})"),
    ("feel", rf"(?:{_NOT} )?{_FEEL} (?P<things>{THINGS}|him|her)|"
     rf"{verbs('look')} for (?P<others>{THING})"),
    ("call", rf"(?:{IS} )?(?:{_CALL}|{_CHAT}(?: to| with)?)(?: (?P<others>{SUBJECTS}))?"),
    ("idle", rf"(?:{IS} )?{_FIDGET}(?: down)?(?: (?:at |to |with )?(?P<others>{THING}|him|her))?"),
    ("idle", rf"{IS}(?: very| good| best)? (?P<mood>{_MOOD})|(?:makes?|made) no movements?|"
     r"waits?|waited"),
    ("put_too", rf"(?P<things>(?={DETERMINER} ){NOUN}) {INTO} {_PLACE}"),
)  # fmt: skip
UNAWARE = rf"(?:unknown to|unbeknownst? to|unseen by|unnoticed by) (?P<unaware>{SUBJECTS})"
UNNOTICED = (
    rf"without (?:(?P<unaware>{SUBJECTS})|anyone|anybody) (?:knowing|noticing|seeing)(?: it)?"
)
_WISH_OR_DENIAL = ("wish", "deny", "missed")

JOINT = pattern(
    r"(?:[,;]? (?:and then|and so|and|but|then|so)|[,;]|,?(?= (?:while|when|after|before) )) "
)
_QUOTE_FIRST = re.compile(r'"(?P<said>[^"]+?)[,.!]?",? (?P<source>[^"]+?)\.?')
_VERB_FIRST = re.compile(rf"^({_SAY}) (.+?)(?= to |$)")
_RELATION = pattern(rf" ({either(', '.join(RELATIONS))}) $")
_THING_FIRST = re.compile(rf"A \w+ {IS} ")
"""In "A watch is in the box", nobody called A watches."""
_ASIDES = (
    (re.compile(rf"^there (?:{IS}) (.+?) (?={WITHIN} )", re.IGNORECASE), r"\1 is "),
    (re.compile(r"\bin (\w+)'s absence", re.IGNORECASE), r"while \1 is away"),
    (re.compile(r"\bin her absence", re.IGNORECASE), "while she is away"),
    (re.compile(r"\bin his absence", re.IGNORECASE), "while he is away"),
    (re.compile(r"\bbehind (\w+)'s back\b", re.IGNORECASE), r"without \1 noticing"),
    (re.compile(r"\bbehind her back\b", re.IGNORECASE), "without her noticing"),
    (re.compile(r"\bbehind his back\b", re.IGNORECASE), "without him noticing"),
    (re.compile(r"\b(s?he)'s\b", re.IGNORECASE), r"\1 is"),
    (re.compile(r"^(?:this|here) is ([\w ]+)$", re.IGNORECASE), r"\1 is here"),
)


@dataclass(frozen=True)
class Clause:
    kind: str
    parts: dict[str, str]
    """What the pattern of its kind captured, with `subject` and `when` if it has them.

    `place_relation` is the preposition before `place`, unless it means "in". So for `source`.
    """
    text: str
    verb: str = ""
    """The first word of the predicate."""
    joint: str = ""
    """The words that tie it to the clause before."""

    def has(self, words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", self.text, re.IGNORECASE))


def clauses_of(sentence: str) -> tuple[Clause, ...]:
    """None at all if any part of it is not understood."""
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return ()
    if _SCENERY.fullmatch(sentence.rstrip(".! ")):
        return (Clause("scenery", {}, sentence),)
    text = sentence
    if quoted := _QUOTE_FIRST.fullmatch(text):
        text = _VERB_FIRST.sub(r"\2 \1", quoted["source"]) + f" that {quoted['said']}"
    text = text.replace('"', "").rstrip(".!; ")
    for aside, plainly in _ASIDES:
        text = aside.sub(plainly, text)
    clauses = () if _THING_FIRST.match(text) else _split(marked(text))
    if not clauses and text.startswith("A "):  # Not the name A, so perhaps the article.
        clauses = _split(marked(f"a{text[1:]}"))
    if '"' in sentence and (not clauses or clauses[-1].kind != "tell"):
        return ()
    return clauses


def _split(text: str) -> tuple[Clause, ...]:
    joints = [*JOINT.finditer(text, 1)]

    @cache
    def rest_from(start: int) -> tuple[Clause, ...]:
        for joint in joints:
            first = joint.start() > start and _clause(text, start, joint.start())
            if first and (rest := rest_from(joint.end())):
                second = replace(rest[0], joint=unmarked(joint[0]).lower())
                if _can_follow(first, second):
                    return (first, second, *rest[1:])
        last = _clause(text, start, len(text))
        return (last,) if last else ()

    clauses = rest_from(1)
    if clauses and clauses[0].kind == "put_too":
        return ()
    return tuple(replace(each, kind="put") if each.kind == "put_too" else each for each in clauses)


def _can_follow(first: Clause, second: Clause) -> bool:
    """False where the second may be part of what the first wishes, denies or says."""
    if second.kind == "put_too":  # "Anne puts the key in the box and the coin in the jar."
        is_like = first.kind in ("put", "put_too") and not re.search(SECRETLY, first.text)
        return is_like and "subject" not in second.parts
    if first.kind in _WISH_OR_DENIAL and "subject" not in second.parts:
        return "but" in second.joint
    if first.kind == "tell" and "subject" not in second.parts:
        is_own_act = "moved" not in first.parts and second.kind not in ("be", "have", "passive")
        return is_own_act or "then" in second.joint
    if first.kind == "tell" and "subject" in second.parts and second.kind != "be":
        return "then" in second.joint or second.joint in (";", ", and")
    return True


def _clause(text: str, start: int, end: int) -> Clause | None:
    found = _clause_pattern().fullmatch(text, start, end)
    if not found:
        return None
    captured = {name: words for name, words in found.groupdict().items() if words is not None}
    parts = {name.partition("_")[0]: unmarked(words) for name, words in captured.items()}
    for name in captured:
        part = name.partition("_")[0]
        if part in ("place", "source") and (led := _RELATION.search(text, 0, found.start(name))):
            parts[f"{part}_relation"] = RELATIONS[unmarked(led[1]).lower()]
    number = next(int(name[5:]) for name in captured if name.startswith("kind_"))
    verb = text[found.start(f"kind_{number}") : end].split()[0].lower()
    return Clause(_PREDICATES[number][0], parts, unmarked(found[0]), verb)


@cache
def _clause_pattern() -> re.Pattern[str]:
    def numbered(source: str, number: object) -> str:
        return re.sub(r"\(\?P<(\w+)>", rf"(?P<\1_{number}>", source)

    predicates = "|".join(
        numbered(f"(?P<kind>)(?:{source})", number)
        for number, (_, source) in enumerate(_PREDICATES)
    )
    unseen = f"(?:{numbered(UNAWARE, 'a')}|{numbered(UNNOTICED, 'b')})"
    return pattern(
        rf"(?:(?:{WHEN}|{HOW}|and|but|so),? ){{0,3}}(?:{unseen},? )?"
        rf"(?:in (?P<setting>(?:the|an?) {WORD}(?: {WORD})?), )?"
        r"(?:(?P<when>while|when|after|before|once) )?"
        rf"(?:(?P<watchers>{SUBJECTS}) (?:{HOW} )*(?:{_SEE}|{_WATCH})(?P<cover_a>{_COVER})?"
        r"(?: as| how)? (?=\w))??"
        rf"(?:(?P<subject>{SUBJECTS}) )??"
        rf"(?:(?P<perfect>has|have|had)(?: already)? (?=\w))??(?:{HOW} ){{0,3}}(?:{predicates})"
        rf"(?(watchers)(?P<cover_b>{_COVER})?)(?:,? (?:{AFTERTHOUGHT}|{WHEN})){{0,3}}"
        rf"(?:,? {numbered(UNNOTICED, 'c')}|,? {numbered(UNAWARE, 'd')})?"
    )
