"""Fits of a finished analysis to the rows that were set aside."""

from collections.abc import Callable

from ...api.fitting import Fitter
from ...api.result import Result
from ...cache import LruCache
from ...errors import CodaError
from ...spec import Spec
from .holdout import Holdout
from .ledger import Confirmation


class Confirming:
    """Only `confirm` looks at the held rows anew. `shown` repeats what the ledger has on record."""

    def __init__(self, holdout: Holdout, progress: Callable[[str], None]) -> None:
        self._holdout, self._progress = holdout, progress
        self._fitters: LruCache[Fitter] = LruCache(1)
        self._results: LruCache[Result] = LruCache(1)
        self._failure: tuple[Spec, CodaError] | None = None

    def confirm(self, explored: Result) -> None:
        """A fit that fails gives no result, and does not count."""
        confirmation = self._holdout.next_confirmation(explored.spec)
        try:
            self._fit(explored, confirmation)
        except CodaError as error:
            self._failure = explored.spec, error
            raise
        self._holdout.note_confirmation(confirmation)

    def shown(self, explored: Result) -> Result | None:
        """The confirmation of this very analysis, if it has had one."""
        if (confirmation := self._holdout.confirmation_of(explored.spec)) is None:
            return None
        return self._fit(explored, confirmation)

    def failure_of(self, spec: Spec) -> CodaError | None:
        return self._failure[1] if self._failure and self._failure[0] == spec else None

    def _fit(self, explored: Result, confirmation: Confirmation) -> Result:
        table, spec = self._holdout.confirming(confirmation), _as_fixed_beforehand(explored)
        fitter = self._fitters.get(id(table), lambda: Fitter(table, self._progress))
        return self._results.get((fitter, spec), lambda: fitter.fit(spec))


def _as_fixed_beforehand(explored: Result) -> Spec:
    """With ordinary tests, and with the family and totals that the exploring rows decided on."""
    spec = explored.spec.replace(explored=False, family=explored.family)
    for name, wanted in spec.compositions.items():
        if wanted.total == "auto":
            spec = spec.replace(**spec.for_composition(name, {"total": explored.totals[name].kind}))
    return spec
