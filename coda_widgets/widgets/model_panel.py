"""The regression of a response on compositions, with its controls and charts."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd
import traitlets

from ..api.describing import SampleDescription
from ..api.result import Result
from ..arrays import Ints
from ..errors import CodaError
from ..models.described import DescriptionSpec
from ..models.sample_fits import TableFits
from ..scheduling import STATE_LOCK, after_reply
from ..spec import Spec
from ..state.failures import unexpected
from ..state.kinds import RegressionKind
from ..state.pins import checked_name, next_name
from .analysis_widget import AnalysisWidget
from .blocks import Blocks
from .brushing import Brush
from .context import Context
from .looking import DATA_TAB, Looking
from .state_traits import StateTrait
from .views import BANNERS, FALLBACKS, MENUS, VIEWS
from .views.model_line import model_line
from .views.toolbar import toolbar


class ModelPanel(AnalysisWidget[Spec, Result]):
    """Chooses the response, family and covariates, and shows the fitted model.

    It takes the arguments of `fit`, and each is a trait: set one and the page follows. `result` is
    the current `Result`, or None with the reason in `error`. `explored` comes to list every part
    that was tried, once some are taken out, and `scheffe` is whether it is set. `pins` holds
    results to compare with, by name; `pinned` is the last of them, or if you set it the only one.
    `brushed` holds the positions of the rows picked out in a chart, and `colour` names the
    column that colours and groups the rows in the Data tab, which needs no response.
    `holdout` is the share of rows set aside for `confirm`; they are empty in `data`.
    """

    views, menus, fallbacks, banners = VIEWS, MENUS, FALLBACKS, BANNERS
    keeps_work = False
    _spec_type = Spec
    _settings = frozenset(
        {"view", "colour", "editing", "fill_window", "pins", "pinned", "layout", "_group"}
    )

    scheffe = StateTrait()
    pins = StateTrait()
    pinned = StateTrait()
    holdout = StateTrait()
    brushed = traitlets.Any(())
    colour = traitlets.Unicode(None, allow_none=True)

    def __init__(
        self, data: Any = None, parts: Any = None, response: Any = None, **arguments: Any
    ) -> None:
        arguments |= {} if parts is None else {"parts": parts}
        arguments |= {} if response is None else {"response": response}
        super().__init__(RegressionKind(), data, arguments)
        self.observe(lambda change: self.redraw(), "brushed")
        self.observe(self._follow_colour, "colour")

    def _start(self, data: Any, spec: Spec, given: Iterable[str]) -> None:
        self.journal.colour = self.colour
        super()._start(data, spec, given)
        saved = self.journal.colour
        if saved != self.colour and (data is None or saved in self.column_kinds()):
            self.colour = saved
            self.redraw()

    def _follow_colour(self, _change: object) -> None:
        with STATE_LOCK:
            self.journal.colour = self.colour
            self.redraw()
            after_reply(self.journal.record)

    def load(self, data: Any, spec: Spec | None = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        self.brushed = ()
        super().load(data, spec, **arguments)
        if data is not None and self.colour not in self.column_kinds():
            self.colour = None

    def pin(self, name: str | None = None) -> None:
        """Keep the current result among the `pins`, in place of any that has this name."""
        if self.result is None:
            raise CodaError("There is nothing to pin until a model is fitted.")
        name = next_name(self.pins) if name is None else checked_name(name)
        self.pins = {**self.pins, name: self.result}

    def confirm(self) -> Result:
        """Fit the analysis to the rows that `holdout` set aside, with ordinary tests.

        Every call is counted, in the notes of each later fit and in the saved file.
        """
        return self.analysis.confirm()

    @property
    def confirmation(self) -> Result | None:
        """What `confirm` gave for the present analysis, or None if it has not been confirmed."""
        return self.analysis.confirmation()

    @property
    def confirmations(self) -> int:
        """How many times any analysis of this table has been confirmed."""
        return self.analysis.holdout.standing().confirmations

    def is_complete(self) -> bool:
        return super().is_complete() and self.spec.response is not None

    def toolbar(self, ui: Context) -> Blocks:
        return toolbar(ui, has_tabs=self._tabs is not None)

    def subtitle(self, ui: Context) -> Blocks:
        return model_line(ui)

    def describe(self, by: Any = None) -> SampleDescription:
        """What `cw.describe` gives for the analysis on screen, and for the rows of any fit."""
        with STATE_LOCK:
            described = self.result.describe(by) if self.result else self._described(by)
            self.note_look(described.by)
            return described

    def _described(self, by: Any = None) -> SampleDescription:
        analysis = self.analysis
        if analysis.supervisor and (withheld := analysis.supervisor.reason_to_withhold()):
            raise withheld
        if not isinstance(fitter := analysis.now.fitter, TableFits):
            raise CodaError("There are no data yet.")
        return SampleDescription(fitter, DescriptionSpec.of(self.spec.replace(response=None)), by)

    def note_look(self, column: str | None) -> None:
        """The parts were shown against this column, which counts if it becomes the response."""
        if column in self.column_kinds():
            self.analysis.note_look(self.spec.replace(response=column))
            if search := self.analysis.search:
                search.note(column, self.spec.all_parts)

    def looking(self) -> Looking | None:
        now, views = self.analysis.now, [view for view in self.views if view.tab == DATA_TAB]
        has_parts = any(len(each.parts) > 1 for each in now.spec.compositions.values())
        if now.spec.response is not None or now.data is None or not (has_parts and views):
            return None
        if all(view.title != self.view for view in views):
            return Looking(views)

        def read() -> Looking:
            try:
                with self.analysis.progress:
                    return Looking(views, self._described().of(self.edited))
            except CodaError as error:
                return Looking(views, failure=error.with_traceback(None))
            except Exception as error:
                return Looking(views, failure=unexpected(error, "describe the data"))

        return self._page.cached("looking", (now, self.edited), read)

    def drawn_result(self) -> Result | None:
        return self._result_of(self.edited)

    def _result_of(self, name: str) -> Result | None:
        """The last fit, speaking of this composition, or else of the one most like it there."""
        result = self.analysis.now.last_result
        if result is None or len(result.partitions) == 1:
            return result
        focused = self._page.cached(
            "focused", result, lambda: {each: result.of(each) for each in result.partitions}
        )
        if name in focused:
            return focused[name]
        parts = set(self.spec.compositions[name].parts)
        return max(focused.values(), key=lambda each: len(parts.intersection(each.parts)))

    @cached_property
    def _brush(self) -> Brush:
        return Brush(self.analysis)

    @traitlets.validate("brushed")
    def _in_the_table(self, proposal: traitlets.Bunch) -> tuple[int, ...]:
        return self._brush.positions(proposal.value)

    @property
    def brushed_positions(self) -> Ints:
        """`brushed` as an array."""
        return self._brush.as_array(self.brushed)

    @property
    def brushed_rows(self) -> pd.DataFrame:
        """The brushed rows of the table, with all their columns."""
        return pd.DataFrame() if self.data is None else self.data.iloc[self.brushed_positions]

    def leave_out(self, rows: Any = None) -> None:
        """Refit without the rows at these positions; by default, without the brushed rows."""
        self._brush.leave_out(self.brushed if rows is None else rows)
        if rows is None and (self.result is not None or self.looking()):
            self.brushed = ()

    def put_back(self, rows: Any = None) -> None:
        """Refit with the rows at these positions again; by default, with all that were left out."""
        if rows is None:
            self.update(exclude=())
        else:
            self._brush.put_back(rows)
