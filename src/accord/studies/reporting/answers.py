"""Accuracy on a sample of questions, with the story as the unit of evidence."""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, sampling_error, surveyed
from accord.core.arrays import Floats, Ints
from accord.core.specs import parse_spec
from accord.studies.questions.sets import PAPER
from accord.studies.reporting.rows import CellRows
from accord.studies.reporting.statistics import paired_p, t_test

_NAME = pl.col("question")
_ROW = _NAME.cast(pl.Int64, strict=False)
# BigToM's questions and a user's own are named "STORY, ...". Hi-ToM's are numbered, and each
# hundred of them asks five orders of question about 20 stories.
_STORY = pl.coalesce(
    (_ROW // 100 * 20 + _ROW % 20).cast(pl.String), _NAME.str.extract(r"^([^,]*),"), _NAME
)


@dataclass(frozen=True, eq=False)
class Answers:
    """One agent's answers to one set of questions."""

    rows: pl.DataFrame
    is_one_story: bool
    """Whether the set is the paper's question and its twin, asked many times."""
    are_drawn: bool
    """Whether the agent draws each answer at random."""

    @classmethod
    def of(cls, cell: CellRows) -> "Answers":
        pick = parse_spec(cell.config["agent"]).parameters.get("pick")
        return cls(cell.games, cell.config["questions"].lower() == PAPER, pick == "draw")

    def in_group(self, group: str) -> "Answers":
        return replace(self, rows=self.rows.filter(pl.col("group") == group))

    def accuracy(self) -> Estimate:
        return surveyed(*self._sample())

    def written(self) -> float:
        """The mean of the tokens generated for an answer, by an agent that reasons first."""
        return float(self.rows["written"].to_numpy().mean()) if "written" in self.rows else math.nan

    def lead_over(self, other: "Answers") -> tuple[Estimate, float]:
        """With its p-value, over the questions that both were asked."""
        keys = ["repetition", "game"]
        pairs = self.rows.join(other.rows.select(*keys, theirs="correct"), on=keys)
        changes = pairs.with_columns(pl.col("correct") - pl.col("theirs"))
        sample = Answers(changes, self.is_one_story, self.are_drawn or other.are_drawn)._sample()
        values, stories, groups = sample
        lead, count = surveyed(*sample, are_differences=True), len(set(stories))
        if count < 2:
            return lead, math.nan
        if count == len(values):
            return lead, paired_p(values)
        return lead, t_test(lead.mean, *sampling_error(values, stories, np.zeros_like(groups)))

    def _sample(self) -> tuple[Floats, Ints, Ints]:
        """Each question's share of right answers, its story and its group.

        Asking again adds no question. Only where one story is all there is, and answers are drawn,
        is each asking of its twins an observation: of that story alone.
        """
        story = pl.lit(0) if self.is_one_story else _STORY
        if self.is_one_story and self.are_drawn:
            story = pl.struct("repetition", pl.col("game") // 2)
        questions = (
            self.rows.with_columns(story=story)
            .group_by("story", "question", "group", maintain_order=True)
            .agg(pl.col("correct").mean())
            .select("correct", pl.col("story", "group").rank("dense").cast(pl.Int64))
        )
        values, stories, groups = (column.to_numpy() for column in questions)
        return values, stories, groups
