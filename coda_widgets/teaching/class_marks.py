"""A class's marks, and the questions that it found hardest."""

from dataclasses import dataclass

import pandas as pd

from ..interpret.summary import Summarised, Summary
from ..table import COUNT, Column, Style, Table
from ..text import counted, listing

_SHARE = Style("{:.0%}".format, "0%")


@dataclass(frozen=True, repr=False)
class ClassMarks(Summarised):
    """What `mark` gives.

    `answers` has a row for each student and question. `files` names the file that counted for each
    student, `problems` says by file what was wrong, and `missing` lists those without a mark.
    """

    answers: pd.DataFrame
    files: pd.Series
    problems: pd.Series
    missing: tuple[str, ...]

    @property
    def students(self) -> pd.DataFrame:
        """Whether each question is right, by its number; then the `score` and the `file`."""
        right = self.answers["right"].unstack().rename_axis(columns=None)
        return right.assign(score=right.sum(axis=1), file=self.files)

    @property
    def questions(self) -> pd.DataFrame:
        """The hardest first: how many were `right`, `wrong` or `unanswered`, and how they erred."""
        rows = {number: _tally(each) for number, each in self.answers.groupby("number")}
        columns = ["question", "share_right", "right", "wrong", "unanswered", "commonest_mistake"]
        table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="number"), columns)
        return table.sort_values("share_right", kind="stable")

    def summary(self) -> Summary:
        """The questions, the scores and the problems, which a notebook shows as tables."""
        items: list[str | Table] = []
        if len(self.files):
            items += [self._questions_table(), self._scores_table()]
        if len(self.problems):
            rows = [(str(file), problem) for file, problem in self.problems.items()]
            items.append(Table.of_rows("Files to look at", ["File", "Problem"], rows, 2))
        if self.missing:
            items.append(f"No mark for {listing(self.missing, most=len(self.missing))}.")
        return Summary.of(f"Marks of {counted(len(self.files), 'student')}", items)

    def _questions_table(self) -> Table:
        found = self.questions
        texts = [f"{number}. {text}" for number, text in found["question"].items()]
        counts = [Column(name.title(), found[name].tolist(), COUNT) for name in _OUTCOMES]
        share = Column("Share right", found["share_right"].tolist(), _SHARE)
        mistakes = Column("Commonest mistake", found["commonest_mistake"].tolist())
        return Table("Questions, the hardest first", [Column("", texts), share, *counts, mistakes])

    def _scores_table(self) -> Table:
        right = self.answers["right"].unstack()
        rows = [
            (student, ", ".join(map(str, row.index[~row])), f"{row.sum()} of {len(row)}")
            for student, row in right.iterrows()
        ]
        return Table.of_rows("Students", ["", "Not right", "Score"], rows, text_columns=2)


_OUTCOMES = ("right", "wrong", "unanswered")


def _tally(answers: pd.DataFrame) -> tuple[object, ...]:
    """Of one question."""
    right = int(answers["right"].sum())
    mistakes = answers.loc[~answers["right"] & (answers["tries"] > 0), "mistake"].value_counts()
    wrong = int(mistakes.sum())
    commonest = f"{mistakes.index[0]} ({counted(mistakes.iloc[0], 'student')})" if wrong else ""
    unanswered = len(answers) - right - wrong
    return answers["question"].iloc[0], right / len(answers), right, wrong, unanswered, commonest
