"""An explorer that asks questions, and checks the answers."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

import pandas as pd

from ...api.fitting import Fitter
from ...data.given import as_table
from ...errors import CodaError
from ...export.files import PathLike
from ...page.block import group
from ...scheduling import STATE_LOCK
from ...spec import CompositionSpec, Spec
from ...state.kinds import ModelSpec
from ...state.saving.file import StateFile
from ...state.saving.work import Work
from ...teaching.exercise import CONTROLS, Answers, Exercise, control_of
from ...teaching.question import Feedback, Question
from ...text import listing
from .. import blocks
from ..blocks import Blocks, Bound
from ..composition_tabs import Editor
from ..context import Context
from .answer_key import AnswerKey, require_one_composition
from .card import question_card
from .simulated import SimulationExplorer

_HIDDEN = "The results are hidden until you have made your prediction."
_USUALLY_LOCKED = tuple(name for name in CONTROLS if name not in ("partition", "total"))
_BANNERS = [question_card, *SimulationExplorer.banners]
_DESIGN_MENUS = ("Prepare", "Design")
_NO_HINTS = dict.fromkeys(("geometric", "sum", "subset", "none"), "")


class ExerciseExplorer(SimulationExplorer):
    """See `exercise`. Questions are numbered from 1.

    `locked` names the controls that neither the page nor Python can change. It supervises its
    own analysis: while `hidden`, it holds no fit, so nothing can show its numbers.
    """

    banners = _BANNERS

    def __init__(self, data: Any, ask: Any, lock: Iterable[str], **arguments: Any) -> None:
        self._set = ask, lock
        self._own_start = arguments.get("sbp") is not None
        super().__init__(data, **arguments)

    def _start(self, data: Any, spec: Spec, given: Iterable[str]) -> None:
        require_one_composition(spec)
        self._call_spec = spec
        seed = str(self.simulation.seed) if self.simulation else None
        self.key = self._key(data, seed, *self._set)
        self.exercise, self.journal.sheet = self.key.exercise, self.key.blank
        self.locked = self.exercise.locked
        self.builder.locked = next((c for c in ("partition", "parts") if c in self.locked), None)
        if "design" in self.locked:
            self.menus = {name: x for name, x in self.menus.items() if name not in _DESIGN_MENUS}
        self.analysis.supervisor = self
        super()._start(data, spec.replace(sbp=self.exercise.start.sbp), given)

    def key_for(self, student: str) -> AnswerKey:
        """The key to this exercise on a student's own simulation, if it is on one."""
        if self.simulation is None:
            return self.key
        data = self.simulation.with_seed(student).data
        return self._key(data, student, self.exercise.questions, self.locked)

    def _key(self, data: Any, student: str | None, ask: Any, lock: Iterable[str]) -> AnswerKey:
        start = Fitter(as_table(data, self._call_spec.columns)).fit(self._call_spec)
        return AnswerKey(Exercise(start, ask, lock, own_start=self._own_start), student)

    @property
    def answers(self) -> Answers:
        """Every try so far, by the text of its question."""
        return self.journal.sheet.tries

    @property
    def hidden(self) -> bool:
        """Whether the results wait for a prediction."""
        return self.exercise.hides_results(self.answers)

    @property
    def solved(self) -> bool:
        """Whether every question has its right answer."""
        return all(self.check().right)

    def is_closed(self, number: int) -> bool:
        """Whether a question takes no more tries: it is solved, or is a prediction once made."""
        question = self._question(number)
        feedback = self.exercise.feedback(question, self.answers)
        return feedback is not None and (feedback.right or question.predict)

    def answer(self, number: int, option: Any = None) -> Feedback:
        """Hand in an `option`, or else the partition or total as it is now."""
        with STATE_LOCK:
            question = self._question(number)
            if not self.is_closed(number):
                tries, given = self.answers.get(question.text, []), self._given(question, option)
                if [given] != tries[-1:]:  # the same again, as from a double click, is no new try
                    answers = {**self.answers, question.text: [*tries, given]}
                    self.journal.answer(replace(self.journal.sheet, tries=answers))
            feedback = self.exercise.feedback(question, self.answers)
            assert feedback is not None
            return feedback

    def check(self, path: PathLike | None = None) -> pd.DataFrame:
        """Each `question`, whether it is `right`, the number of `tries`, and the `feedback`.

        While `hidden`, `right` is None for a prediction that has been made.
        With `path`, it marks a student's saved file, and changes neither that nor this explorer.
        """
        if path is None:
            return self.exercise.marks(self.spec, self.answers, withhold=self.hidden)
        with StateFile(path).reading("mark") as content:
            if not content:
                raise CodaError("There is no such file, or it is empty.")
            return self.key.marks(self.journal.parse(content))

    def approve_work(self, work: Work) -> None:
        self.key.approve(work)

    def download_name(self) -> str:
        whose = self.simulation.seed if self.simulation else self.response
        return f"{whose} answers {datetime.now():%Y-%m-%d %H%M}"

    def reopening_call(self) -> None:
        """None, because `call` opens a plain explorer, without the questions."""

    def _question(self, number: int) -> Question:
        questions = self.exercise.questions
        if number not in range(1, len(questions) + 1):
            raise CodaError(f"The questions run from 1 to {len(questions)}, not {number!r:.60}.")
        return questions[int(number) - 1]

    def _given(self, question: Question, option: Any) -> Any:
        if question.control is None:
            if str(option) not in question.options:
                raise CodaError(f"Choose {listing(question.options, most=10, last='or')}.")
            return str(option)
        if option is not None:
            raise CodaError(f"Set the {question.control} first, and give only the number.")
        return question.read(self.spec, self.exercise.start)

    def reason_to_withhold(self) -> CodaError | None:
        return CodaError(_HIDDEN) if self.hidden else None

    def approve(self, before: ModelSpec, after: ModelSpec) -> None:
        try:
            require_one_composition(after)
            new = vars(after)
            changed = {control_of(name) for name, old in vars(before).items() if new[name] != old}
            if refused := sorted(self.locked.intersection(changed)):
                raise CodaError(f"This exercise locks the {listing(refused, quote=False)}.")
        except CodaError:
            self.refresh()  # the builder or the selector may already hold the refused value
            raise

    def bound(self, name: str) -> Bound:
        bound = super().bound(name)
        return replace(bound, set=None) if control_of(name) in self.locked else bound

    def sidebar(self, ui: Context) -> Blocks:
        if "total" not in self.locked:
            return super().sidebar(ui)
        chosen = f"{self.total_selector.kind.title()} (locked)"
        if isinstance(self.spec.total, tuple):
            chosen += f": {listing(self.spec.total, quote=False)}"
        total = blocks.stack(blocks.heading("Total"), blocks.text(chosen))
        return [blocks.widget(self.builder), total]

    def in_place_of_results(self, ui: Context) -> Blocks:
        if not self.hidden:
            return []
        questions = self.exercise.questions
        due = [n for n, q in enumerate(questions, 1) if q.predict and not self.is_closed(n)]
        where = f" See question {due[0]}." if questions[1:] else ""
        return [group("scroll", [blocks.note(_HIDDEN + where)], label="Messages")]

    def fill_editor(self, editor: Editor, composition: CompositionSpec) -> None:
        # The selector's own sentences would answer a question about totals.
        asked = any(
            question.control == "total" and not self.is_closed(number)
            for number, question in enumerate(self.exercise.questions, 1)
        )
        editor.total_selector.hints = _NO_HINTS if asked or self.hidden else {}
        if self.hidden and self.total == "auto":
            editor.total_selector.automatic = self.exercise.start.total.kind
        super().fill_editor(editor, composition)
        editor.builder.offers_another = False
        if self.hidden:  # a partition guided by the response would give the signs away
            editor.builder.data = None


def exercise(
    data: Any,
    parts: Any = None,
    response: Any = None,
    *,
    ask: Question | Iterable[Question],
    lock: Iterable[str] = _USUALLY_LOCKED,
    **arguments: Any,
) -> ExerciseExplorer:
    """An explorer that asks the questions in `ask`, which `cw.ask` makes, and gives feedback.

    `data` is a table or a `Simulation`. `lock` lists the controls that students cannot change,
    among "partition", "total", "parts", "response", "family", "covariates" and "design"; by default
    all but the first two. The other arguments are those of `explore`: `state=` saves the answers.

    >>> question = cw.ask.balance("binder", ["coarse_aggregate", "fine_aggregate"])
    >>> app = cw.exercise(data, parts, "strength", ask=question)
    >>> app.check()
    """
    return ExerciseExplorer(data, ask, lock, parts=parts, response=response, **arguments)
