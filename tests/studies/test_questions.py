import csv
import io
import json
from collections import Counter

import pytest

from accord import InputError
from accord.studies.questions.question import sample
from accord.studies.questions.sets import read_set
from accord.studies.questions.trial import QuestionTrial

STORY = [
    *("Ida fills a jug with milk. Her cat, unheard, tips it over.", "Ida sees it.", "Ida is out."),
    *("Ida mops.", "Ida reaches for the jug.", "Does Ida think the jug is full?"),
    *("What does Ida want?", "What will Ida do?", "She thinks it is empty.", "Milk."),
    *("She will mop the floor.", "She thinks it is full.", "Milk.", "She will pour a café latte."),
    *("A bird sings.", "Ida hears it.", "Ida does not.", "auto", "0"),
]
ROW = {
    "prompting_type": "CoTP",
    "sample_id": 1,
    "question_order": 1,
    "story": "1 Ida entered the hall.\n2 The pear is in the red_box.\n***\n",
    "question": "Where does Ida think the pear is?",
    "choices": "A. blue_bag, B. red_box",
    "answer": "red_box",
}


def table(rows, delimiter=";"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "set.txt").write_bytes(text.encode(encoding))
    return read_set(str(tmp_path / "set.txt"))


def test_a_bigtom_row_gives_twins_with_opposite_answers(tmp_path):
    belief, action, backward = read(tmp_path, table([STORY]))
    assert [(q.story[-12:], q.answer) for q in belief] == [
        ("Ida sees it.", "She thinks it is empty."),
        (" Ida is out.", "She thinks it is full."),
    ]
    assert (action[0].question, action[0].answer) == (
        "What will Ida do?",
        "She will mop the floor.",
    )
    assert backward[1].story.endswith("reaches for the jug.")
    assert backward[1].answer == "She thinks it is full."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table([STORY], ","), "utf-8-sig"),
        (table([STORY], "\t"), "utf-16"),
        ("sep=;\n" + table([[f"column {n}" for n in range(19)], STORY, [""] * 19]), "cp1252"),
    ],
    ids=["commas", "tabs", "header"],
)
def test_bigtom_as_a_spreadsheet_saves_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, table([STORY]))


def test_hi_tom_keeps_only_cotp_rows(tmp_path):
    rows = [ROW, {**ROW, "prompting_type": "VP", "answer": "blue_bag"}]
    ((question,),) = published = read(tmp_path, json.dumps({"data": rows}))
    assert question.story == "Ida entered the hall. The pear is in the red box."
    assert (question.choices, question.answer) == (("blue bag", "red box"), "red box")
    assert read(tmp_path, "\n".join(map(json.dumps, rows))) == published


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table([STORY, STORY[:5]]), "line 2: BigToM has at least 14 columns"),
        (table([STORY, ["", *STORY[1:]]]), "line 2: column 1 is empty"),
        (json.dumps([{**ROW, "answer": "attic"}]), "row 1: the answer 'attic'"),
        (json.dumps([{**ROW, "story": None}]), "row 1: story"),
        (json.dumps([{**ROW, "prompting_type": "VP"}]), "no row has the prompting_type CoTP"),
        (json.dumps([ROW, {**ROW, "prompting_type": "CoTP."}]), "row 2: prompting_type should"),
        ('{"data": [', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


OWN = [
    ["story", "question", "choices", "answer", "group"],
    ['Zoë left, saying "bye".\nBob moved it.', "Where?", "box | red bag", "Red bag", "hard"],
    ['Zoë left, saying "bye".\nBob moved it.', "Did she see?", "", "no", ""],
    ["Bob counts.", "How many?", "1|0|2", "0", "hard"],
]
OBJECTS = [
    {"Context": OWN[1][0], "question": "Where?", "options": ["box", "red bag"], "label": "B"}
    | {"category": "hard", "source": {"page": 3}},
    {"story": OWN[2][0], "question": "Did she see?", "choices": None, "answer": "No"},
    {"story": "Bob counts.", "question": "How many?", "choices": [1, 0, 2], "answer": 0}
    | {"group": "hard"},
]
BY_COLUMN = [
    ["", "Story", "Question", "Option A", "option_b", "C", "Correct answer", "Group", "Remark"],
    ["0", *OWN[1][:2], "box", "red bag", "", "(b)", "hard", "check"],
    ["1", *OWN[2][:2], "", "", "", "NO"],
    ["2", *OWN[3][:2], "1", "0", "2", "0", "hard"],
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table(OWN, ","), "utf-8-sig"),
        ("sep=;\n" + table([["My questions"], [], *OWN, [""] * 5]), "cp1252"),
        (table(BY_COLUMN, "\t"), "utf-16"),
        (table(OWN).replace("box | red bag", "['box', 'red bag']"), "utf-8"),
        (json.dumps({"questions": OBJECTS}, indent=2), "utf-8"),
        ("\n\n".join(map(json.dumps, OBJECTS)), "utf-8"),
    ],
    ids=["commas", "title", "columns", "pandas", "json", "lines"],
)
def test_own_questions_as_people_save_them(tmp_path, text, encoding):
    questions = [question for (question,) in read(tmp_path, text, encoding)]
    assert [(q.name[:7], q.group, q.story, q.choices, q.answer) for q in questions] == [
        ("story 1", "hard", OWN[1][0], ("box", "red bag"), "red bag"),
        ("story 1", "no group", OWN[1][0], ("yes", "no"), "no"),
        ("story 2", "hard", "Bob counts.", ("1", "0", "2"), "0"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q,a\nWhy?,yes", "has the heading 'question'. Head its columns"),
        ("question,story\nWhy?,So.", "line 1: there is no 'answer'"),
        ("question,answer\n", "there are no questions"),
        ("question,answer,stroy\nWhy?,yes,So.", "'stroy' is not known. Name it like 'story'"),
        ("question,answer,text\nWhy?,yes,So.", "'text' is not known. If that is the story"),
        ("question,answer,label\nWhy?,yes,no", "'answer' and 'label' name the same thing"),
        ("question,answer\nWhy, though?,yes", "line 2: it has more cells than the 2"),
        ('question,answer\n"Why?,yes\nHow?,no', "line 2: not a row of a table"),
        ("question,answer\nWhere?,box", "line 2: it needs two choices"),
        ("question,choices,answer\nWhere?,box|Box,box", "line 2: .*[Bb]ox"),
        (
            "question,choice 1,choice 2,answer\nWhere?,box,bag,1",
            "'answer index' if they count from 0",
        ),
        ("question,A,B,answer\nWhich vitamin?,C,A,A", "'A' could mean 'A' or 'C'. Rename"),
        ('{"question": "1+1?", "choices": [1, 2], "answer": 1}', "could mean '1' or '2'"),
        ("question,choices,label\nA?,x|y,0\nB?,x|y,7", "^[^\n]*line 3: the answer '7'[^\n]*$"),
        ('{"question": "Is ice cold?", "label": 1}', "Write yes for 1"),
        ("id,question,answer\n7,Why?,yes\n7,How?,no", "line 3: the id '7' is taken"),
        (
            "question,answer\n" + ",yes\nWhy?,\n" * 6,
            "(?s)line 2: the q.*line 3: the a.*2 more rows",
        ),
        (table([["question", "answer", "group"], *(["?", "no", n] for n in range(51))]), "51 gr"),
        ('{"question": "Why?", "answer": true}\n\n{"question"}', "line 3, column 12: not valid"),
        ('[{"question": "Why?", "answer": ["yes"]}, 3]', "(?s)row 1: the answer sh.*row 2: exp"),
        ('[{"question": "\\ud83d?", "answer": "no"}]', "row 1: the question has half"),
    ],
    ids=lambda value: value[-14:],
)
def test_faults_in_own_questions_are_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"{cause}") as caught:
        read(tmp_path, text)
    assert str(caught.value).startswith(str(tmp_path / "set.txt"))


def test_the_corpora(corpus):
    hi_tom, bigtom = (read_set(str(corpus / name)) for name in ("hi-tom", "bigtom"))
    assert Counter(q.group for (q,) in hi_tom) == {f"order {n}": 120 for n in range(5)}
    assert {len(q.choices) for (q,) in hi_tom} == {15}
    assert len(bigtom) == 600
    drawn = sample(bigtom, 60, seed=1)
    assert set(Counter(q.group for q in drawn).values()) == {10}
    assert len({q.name for q in drawn}) == 60
    assert len({q.name for q in sample(hi_tom, 600, seed=1)}) == 600


@pytest.mark.parametrize("always", ["yes", "no"])
@pytest.mark.parametrize("items", [None, 7])
def test_one_fixed_answer_scores_half(model, always, items):
    model.script = lambda request: always
    trial = QuestionTrial({"questions": "paper", "agent": "llm", "items": items})
    correct = [record.metrics["correct"] for record in trial.run(0)]
    assert (len(correct), 2 * sum(correct)) == (8 if items else 150,) * 2
    assert len({request.own_seed for request in model.requests}) == len(correct)


def test_a_reader_of_the_story_scores_full_and_an_unusable_reply_is_wrong(model):
    trial = QuestionTrial({"questions": "paper", "agent": "llm", "items": 6})
    model.script = lambda request: "no" if "never" in request.prompt.task else "yes"
    assert all(record.metrics["correct"] for record in trial.run(0))
    model.script = lambda request: "perhaps"
    rows = [record.metrics for record in trial.run(1)]
    assert {(row["answer"], row["correct"], row["failures"]) for row in rows} == {(None, False, 1)}


def test_a_question_of_a_corpus_is_asked_once_at_most(model, tmp_path):
    (tmp_path / "set.csv").write_text(table([STORY]))
    trial = QuestionTrial({"questions": str(tmp_path / "set.csv"), "agent": "llm", "items": 100})
    assert len(list(trial.run(0))) == 6


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("question,A,B,answer\nVitamin?,C,A,A\nWhere?,box,bag,B", ["C", "bag"]),
        ("question,A,B,answer\nVitamin?,C,A,A\nWhere?,box,bag,bag", ["A", "bag"]),
        ("question,A,B,answer letter\nVitamin?,C,A,A\nCold?,,,yes", ["C", "yes"]),
        ("question,A,B,answer text\nVitamin?,C,A,A", ["A"]),
        ("question,choices,label\n1+1?,1|2,1\nWhere?,box|bag,0", ["2", "box"]),
        ("question,choices,label\n0+1?,2|1,2\nWhere?,box|bag,1", ["1", "box"]),
        ("question,choices,label\nWho?,Ann|Bob,1.0\nWhere?,box|bag,0.0", ["Bob", "box"]),
        ("question,choices,Answer index\n1+1?,1|2,1", ["2"]),
        (
            '{"question": "?", "choices": {"text": ["x", "y"], "label": ["A", "B"]}, '
            '"answerKey": "B"}',
            ["y"],
        ),
    ],
)
def test_answers_are_read_in_the_way_that_fits_the_whole_file(tmp_path, text, answers):
    assert [question.answer for (question,) in read(tmp_path, text)] == answers


@pytest.mark.parametrize(
    ("last", "orders"), [("Both A and B", 1), ("None of the above", 1), ("Bread and jam", 6)]
)
def test_choices_that_refer_to_others_keep_their_order(tmp_path, model, last, orders):
    rows = (f"Fruit {number}?,Apple,Pear,{last},C" for number in range(40))
    (path := tmp_path / "own.csv").write_text("\n".join(["question,A,B,C,answer", *rows]))
    records = QuestionTrial({"questions": str(path), "agent": "llm", "items": None}).run(0)
    asked = (event for record in records for event in record.events if event.kind == "question")
    assert len({tuple(event.payload["choices"]) for event in asked}) == orders


@pytest.mark.parametrize(
    ("agent", "written"),
    [("llm", None), ("llm:structure=vote", None), ("llm:depth=1", 15), ("llm:structure=cot", 10)],
)
def test_a_structure_that_reasons_has_its_own_version_and_its_tokens_counted(model, agent, written):
    trial = QuestionTrial({"questions": "paper", "agent": agent, "items": 2})
    assert [record.metrics.get("written") for record in trial.run(0)] == [written] * 2
    assert ("Accord's structures" in trial.version()) == ("written" in trial.columns())
    assert ("written" in trial.columns()) == bool(written)
