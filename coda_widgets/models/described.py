"""The rows of an analysis and their partitions: all that a picture or table of the data needs."""

from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, Self

from ..cache import Value
from ..data.accounting import Accounting
from ..data.composition import Composition
from ..data.sample import Sample
from ..errors import Caution, CodaError
from ..geometry.sbp import SBP
from ..spec import Spec
from ..text import did_you_mean, listing
from .sample_fits import TableFits

# The columns that only a model reads. A description loses no row for a gap in one of them.
_OF_A_MODEL = ("covariates", "by", "exposure", "trials", "time", "entry", "hazard_strata")


class DescriptionSpec(Spec):
    """The specification of an analysis that explains nothing."""

    needs_response = False

    @classmethod
    def of(cls, spec: Spec) -> Self:
        return cls(**{name: x for name, x in spec.arguments().items() if name not in _OF_A_MODEL})


class DescribedSample:
    """It never changes: `of` gives another.

    `parts`, `sbp` and `composition` are those of the composition that `of` has put in focus.
    """

    def __init__(self, fitter: TableFits, spec: Spec) -> None:
        self.fitter, self.spec = fitter, spec
        self.names = spec.names(fitter.table)
        self.sample_fits = fitter.of_sample(spec)
        self.partitions = {name: each.partition() for name, each in spec.compositions.items()}
        self.sample: Sample = self.sample_fits.sample
        self.accounting: Accounting = self.sample.accounting
        self._focus = next(iter(self.partitions)) if len(self.partitions) == 1 else None

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.sample)

    def of(self, composition: str) -> Self:
        """The same, speaking of one of its compositions."""
        composition = str(composition)
        if composition not in self.partitions:
            names = [name for name in self._subjects if name]
            raise CodaError(
                f"There is no composition '{composition}'.{did_you_mean(composition, names)} "
                + (f"Use {listing(names, last='or')}." if names else "This analysis has only one.")
            )
        return self._with(_focus=composition)

    @property
    def _subjects(self) -> list[str]:
        """The names that `of` takes."""
        return list(self.partitions)

    def each_composition(self) -> list[Self]:
        """The composition in focus, or else each in turn."""
        return [self] if self._focus is not None else list(map(self.of, self.partitions))

    def unfocused(self) -> Self:
        """The same, speaking of all its compositions again."""
        return self if len(self.partitions) == 1 else self._with(_focus=None)

    @property
    def focus(self) -> str:
        """The name of the composition that is spoken of. That of a lone one is empty."""
        if self._focus is None:
            raise CodaError(
                f"This analysis has the compositions {listing(self.partitions)}. Choose one, as in "
                f"result.of({next(iter(self.partitions))!r})."
            )
        return self._focus

    @property
    def composition(self) -> Composition:
        return self.sample.compositions[self.focus]

    @property
    def parts(self) -> tuple[str, ...]:
        """Of the composition in focus, or else of all."""
        return self.spec.all_parts if self._focus is None else self.composition.parts

    @property
    def sbp(self) -> SBP:
        return self.partitions[self.focus]

    @property
    def subject(self) -> tuple[Any, ...]:
        """What is spoken of. No partition changes it."""
        return self.sample, self._focus

    @property
    def notes(self) -> tuple[str, ...]:
        """The choices and facts behind the numbers, a sentence each."""
        return (str(self.accounting), *self.sample.notes)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """Reasons to distrust the numbers, with their remedies."""
        return self.sample.cautions

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """`compute()`, shared by every description and fit of these rows."""
        return self.sample_fits.descriptions.get(key, compute)

    def _with(self, **attributes: Any) -> Self:
        other = copy(self)
        vars(other).update(attributes)
        return other

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other
