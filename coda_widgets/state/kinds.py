"""The two kinds of analysis: of a column on compositions, and of a composition on others."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

import pandas as pd

from ..api.compositions import CompositionsFitter, CompositionsResult
from ..api.fitting import Fitter
from ..api.result import Result
from ..models.compositions.spec import CompositionsSpec
from ..spec import Spec
from .amending import amended
from .mates import Mates

ModelSpec = Spec | CompositionsSpec
ModelResult = Result | CompositionsResult
SpecT = TypeVar("SpecT", bound=ModelSpec)
ResultT = TypeVar("ResultT", bound=ModelResult)
_Takes = TypeVar("_Takes", contravariant=True)
_Gives = TypeVar("_Gives", covariant=True)

_MATRIX_ONLY = {"covariates", "totals", "response_total"}


class TableFitter(Protocol[_Takes, _Gives]):
    table: pd.DataFrame

    def fit(self, spec: _Takes) -> _Gives: ...


class Kind(Protocol[SpecT, _Gives]):
    """`opened_by` names the function that opens such an analysis.

    A call of it states `always_stated` even at their defaults, because it may choose otherwise.
    """

    opened_by: str
    spec_type: type[SpecT]
    always_stated: tuple[str, ...]
    mates: Mates

    def fitter(
        self, table: pd.DataFrame, progress: Callable[[str], None] | None
    ) -> TableFitter[SpecT, _Gives]: ...

    def amended(self, spec: SpecT, changes: Mapping[str, Any]) -> SpecT:
        """`spec` with these changes, and any others that they entail."""


class RegressionKind(Kind[Spec, Result]):
    def __init__(self) -> None:
        self.opened_by, self.spec_type, self.always_stated = "explore", Spec, ()
        self.mates = Mates()

    def fitter(self, table: pd.DataFrame, progress: Callable[[str], None] | None) -> Fitter:
        return Fitter(table, progress)

    def amended(self, spec: Spec, changes: Mapping[str, Any]) -> Spec:
        return amended(spec, changes)


class CompositionsKind(Kind[CompositionsSpec, CompositionsResult]):
    def __init__(self) -> None:
        self.opened_by, self.spec_type = "explore_compositions", CompositionsSpec
        self.always_stated, self.mates = ("model",), Mates()

    def fitter(
        self, table: pd.DataFrame, progress: Callable[[str], None] | None
    ) -> CompositionsFitter:
        return CompositionsFitter(table, progress)

    def amended(self, spec: CompositionsSpec, changes: Mapping[str, Any]) -> CompositionsSpec:
        new = spec.amend(**changes)
        # A partition with other parts brings them, as one dragged from the tray does.
        members = {}
        for name, each in new.compositions.items():
            partition, parts = ("sbps", "predictors") if name else ("sbp", "response")
            is_brought = partition in changes and parts not in changes
            if is_brought and each.sbp and set(each.sbp.parts) != set(each.parts):
                members[name] = each.sbp.parts
        if members:
            new = new.amend(**self.mates.changes(new, members))
        if "model" not in changes and any(getattr(new, x) for x in _MATRIX_ONLY & changes.keys()):
            new = new.replace(model="matrix")
        return new
