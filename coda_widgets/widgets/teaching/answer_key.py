"""An exercise on one table, and the judging of saved files against it."""

from collections.abc import Mapping

import pandas as pd

from ...errors import CodaError
from ...spec import Spec
from ...state.kinds import ModelSpec
from ...state.saving.document import Document, damaged
from ...state.saving.fingerprints import checksum, same_data
from ...state.saving.work import AnswerSheet, Work
from ...teaching.exercise import Exercise
from ...text import listing

OTHER_DATA = (
    "It was made with other data, such as another student's simulation. Set the exercise on the "
    "data that it was made with."
)


class AnswerKey:
    """`blank` is the sheet that a student starts from."""

    def __init__(self, exercise: Exercise, student: str | None) -> None:
        self.exercise, self._table = exercise, exercise.start.fitter.table
        self.blank = AnswerSheet(
            questions=tuple(question.text for question in exercise.questions),
            checksums={name: checksum(self._table[name]) for name in exercise.start.spec.columns},
            student=student,
        )

    def approve(self, work: Work) -> None:
        """Refuse answers that were given on other data, or that these questions cannot have."""
        sheet = work.sheet
        if sheet.tries and not same_data(sheet.checksums, self.blank.checksums):
            raise CodaError(OTHER_DATA)
        try:
            self.exercise.marks(self.exercise.start.spec, sheet.tries)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise damaged("its answers do not suit their questions") from error

    def require_same_questions(self, saved: Document) -> None:
        sheet = saved.work.sheet
        asked = [*sheet.questions, *sheet.tries]
        if asked and set(asked).isdisjoint(self.blank.questions):
            raise CodaError(f"It is from another exercise, which asks “{asked[0]:.200}”")

    def marks(self, saved: Document) -> pd.DataFrame:
        """Every answer is judged again: a file holds no verdicts."""
        work = saved.work
        self.approve(work)
        work.analysis.require_columns(self._table, self.exercise.start.spec.columns)
        if not same_data(checksums_of(saved), self.blank.checksums):
            raise CodaError(OTHER_DATA)
        self.require_same_questions(saved)
        spec = work.analysis.spec
        require_one_composition(spec)
        assert isinstance(spec, Spec)  # the other explorer's files are refused on reading
        return self.exercise.marks(spec, work.sheet.tries)


def checksums_of(saved: Document) -> Mapping[str, str]:
    return saved.work.sheet.checksums or saved.checksums


def require_one_composition(spec: ModelSpec) -> None:
    if names := [name for name in spec.compositions if name]:
        raise CodaError(
            f"An exercise has one composition, not {listing(names)}. Give parts= as a list."
        )
