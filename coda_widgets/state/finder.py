"""The search for a few parts, within an analysis that is being edited.

It uses no thread. Whoever shows it calls `advance` again and again, and may stop between calls.
"""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ..api.result import Result
from ..data.limits import FEWEST_ROWS_TO_SELECT, MAX_PARTS_TO_SELECT, TooWideError
from ..data.reads import are_read_counts, taxa_among
from ..errors import CodaError
from ..geometry.totals import Total
from ..selection.choice import Choice, choose
from ..selection.search import MOST_YIELDS
from ..selection.study import Study, searched
from ..selection.validation import Work
from ..spec import Spec
from .analysis import AnalysisState
from .failures import unexpected
from .status import Status

_SLICE_SECONDS = 0.2


class _Request(NamedTuple):
    """All that a search depends on."""

    fitter: Any  # which stands for its table
    spec: Spec
    name: str
    prevalence: float | None


class Run:
    """One search, which `answers` its request and any that mean the same.

    When it ends it has a `choice`, or a `failure`.
    """

    def __init__(self, request: _Request) -> None:
        self.request, self.answers = request, [request]
        self.choice: Choice | None = None
        self.failure: CodaError | None = None
        self.slices = self._paths = 0
        self._work = _search(request)

    @property
    def share_done(self) -> float:
        return self._paths / MOST_YIELDS

    def advance(self) -> None:
        self.slices += 1
        deadline = time.monotonic() + _SLICE_SECONDS
        try:
            while not (self.choice or self.failure) and time.monotonic() < deadline:
                next(self._work)
                self._paths += 1
        except StopIteration as end:
            self.choice = end.value
        except CodaError as error:
            self.failure = CodaError(error.on_screen, error.remedies)  # without its arrays
        except Exception as error:
            self.failure = unexpected(error, "search the parts")

    def show(self, step: int) -> None:
        """Make another step of the path the `choice`."""
        if self.choice:
            self.choice = replace(self.choice, step=step)


def _search(request: _Request) -> Work[Choice]:
    study = Study(request.fitter.table, request.spec, request.name, request.prevalence)
    return (yield from choose(study))


def _are_unlisted_reads(table: pd.DataFrame, study: Study) -> bool:
    """Whether only this search knows that its columns are the reads."""
    recipe = study.composition.recipe
    sources = recipe.spec.sources
    return not taxa_among(table, sources) and (recipe.by_row_sum or are_read_counts(table, sources))


class Finder:
    """Open when asked for, or when a composition is too wide to fit.

    `with_taken_out` is whether the parts that an earlier search left out are searched again.
    """

    def __init__(self, analysis: AnalysisState[Spec, Result]) -> None:
        self._analysis = analysis
        self._forget()
        analysis.subscribe(self._follow)

    def _follow(self, before: Status[Spec, Result]) -> None:
        if self._analysis.now.fitter is not before.fitter:
            self._forget()

    def _forget(self) -> None:
        self.prevalence: float | None = None
        self.with_taken_out = self.is_cancelled = self._is_asked_for = False
        self._run: Run | None = None

    def is_open(self, name: str) -> bool:
        has_parts = len(self._analysis.spec.compositions[name].parts) > 1
        return has_parts and (self._is_asked_for or self.is_too_wide(name))

    def is_too_wide(self, name: str) -> bool:
        now = self._analysis.now
        if now.failure is None or now.data is None or now.spec.response is None:
            return False
        parts = len(now.spec.compositions[name].parts)
        # Zeros may be refused first, but replacing them would not make such a table fit.
        has_no_room = FEWEST_ROWS_TO_SELECT <= len(now.data) <= parts <= MAX_PARTS_TO_SELECT
        is_widest = all(len(each.parts) <= parts for each in now.spec.compositions.values())
        return has_no_room or (is_widest and isinstance(now.failure, TooWideError))

    def open(self) -> None:
        self._is_asked_for, self.is_cancelled = True, False

    def resume(self) -> None:
        self.is_cancelled = False

    def close(self) -> None:
        """A finished search is kept, to be looked at again."""
        self._is_asked_for = False

    def cancel(self) -> None:
        self._is_asked_for, self.is_cancelled, self._run = False, True, None

    def taken_out(self) -> list[str]:
        """The parts that were tried for this response, and have been given no other role."""
        spec, kinds = self._analysis.spec, self._analysis.column_kinds()
        in_use = set(spec.columns)
        return [
            part
            for part in spec.parts_taken_out
            if part in spec.merge or part in kinds
            if in_use.isdisjoint(spec.merge.get(part, [part]))
        ]

    def run(self, name: str) -> Run:
        """The search of this composition as the analysis stands, so never one that is stale."""
        now = self._analysis.now
        parts = {
            *now.spec.compositions[name].parts,
            *(self.taken_out() if self.with_taken_out else ()),
        }
        order = [*self._analysis.column_kinds(), *now.spec.merge, *now.spec.all_parts]
        in_order = [part for part in dict.fromkeys(order) if part in parts]
        spec = searched(now.spec)
        spec = spec.replace(**spec.for_composition(name, {"parts": in_order}))
        request = _Request(now.fitter, spec, name, self.prevalence)
        if self._run is None or request not in self._run.answers:
            self._run = Run(request)
        return self._run

    def advance(self, name: str) -> None:
        """Work for a moment. At the end, the parts count as tried and the rows as seen."""
        run = self.run(name)
        try:
            run.advance()
        except KeyboardInterrupt:
            self.cancel()
        if run.choice and (search := self._analysis.search):
            search.note_scan(run.request.spec.response, run.choice.study.tried)
            self._analysis.note_look(run.request.spec)
            self._analysis.update()  # so that both are shown and saved

    def total_searched(self, name: str) -> Total | None:
        """That of the search on screen, once it has ended."""
        is_shown = self._run is not None and self.is_open(name)
        return choice.study.total if is_shown and (choice := self.run(name).choice) else None

    def accept(self, choice: Choice) -> None:
        """Put the parts in their composition, as one step to undo."""
        spec, study = self._analysis.spec, choice.study
        own = spec.compositions[study.name]
        changes: dict[str, Any] = {"parts": choice.parts, "sbp": choice.sbp}
        table = self.run(study.name).request.fitter.table
        # A few parts of a closed whole would seem to have a size. Reads get one only with a load.
        are_reads = are_read_counts(table, study.composition.recipe.spec.sources)
        if own.total == "auto" and study.total.kind == "none" and not are_reads:
            changes["total"] = None
        if own.reads is None and _are_unlisted_reads(table, study):
            changes["reads"] = study.composition.recipe.spec.sources  # a load is of them all
        changes = spec.for_composition(study.name, changes)
        self._is_asked_for, self.with_taken_out = False, True
        if self._run:  # stating that total and those reads changes nothing for the search
            request = self._run.request
            stated = request.spec.replace(
                **{x: changes[x] for x in ("total", "reads") if x in changes}
            )
            self._run.answers.append(request._replace(spec=stated))
        self._analysis.update(**changes, explored=(*study.tried, *spec.parts_taken_out))
