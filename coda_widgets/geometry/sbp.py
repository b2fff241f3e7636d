"""The sequential binary partition, and the orthonormal basis that it defines."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError
from ..text import listing
from .balance import Balance, Group
from .guided import associations, guided_splitter
from .hierarchy import hierarchy_splitter
from .labelled import Labelled
from .logs import log_covariance
from .naming import require_own_name, told_apart
from .newick import Phylogeny
from .principal import principal_splitter
from .sign_text import parse_signs
from .signs import read_signs
from .suggest import Splitter, completed, pivot_splitter
from .tree import halved, level_order, part_names, read_nesting, write_nesting

__all__ = ["SBP", "Balance"]

Names = Mapping[str, str | None] | Sequence[str | None]

# Python's parser gives up at 200 nested brackets, and people long before.
_MOST_PARTS_NESTED = 60


class SBP:
    """An immutable sequential binary partition of D parts into D − 1 balances.

    Written as nested pairs, numerator first: `SBP((("a", "b"), ("c", ("d", "e"))))`. A group of
    three or more is split provisionally. Balances are numbered y1, y2, … level by level,
    denominator first; `names` maps those ids to names, or lists the names in that order.
    """

    _parts: Group
    _balances: tuple[Balance, ...]

    def __init__(self, nested_pairs: Any, names: Names | None = None) -> None:
        if isinstance(nested_pairs, SBP):
            self._parts, self._balances = nested_pairs.parts, nested_pairs.balances
        else:
            self._parts, balances = read_nesting(nested_pairs)
            self._balances = tuple(level_order(balances, self._parts))
        if names is not None:
            self._balances = self.rename(names).balances

    @classmethod
    def from_balances(
        cls,
        balances: Iterable[Balance],
        keep_order: bool = False,
        parts: Iterable[object] | None = None,
    ) -> "SBP":
        """The partition with these steps, in any order. `parts` sets the order of `.parts`."""
        steps = told_apart(balances)
        if parts is None:
            largest_first = sorted((step.parts for step in steps), key=len, reverse=True)
            parts = dict.fromkeys(part for group in largest_first for part in group)
        sbp = cls.__new__(cls)
        sbp._parts = part_names(parts)
        levels = level_order(steps, sbp._parts)
        sbp._balances = steps if keep_order else tuple(levels)
        return sbp

    @classmethod
    def from_signs(
        cls, signs: Any, parts: Iterable[object] | None = None, names: Names | None = None
    ) -> "SBP":
        """From a matrix of +1 (numerator), −1 and 0, with the steps in rows or in columns.

        The steps keep their order. A labelled DataFrame is matched to `parts` by name, and needs
        no `parts`; its steps' labels become names, unless they merely count (y1, ilr2). Text is
        read as typed in R, Python, CoDaPack or a spreadsheet.
        """
        if isinstance(signs, str):
            parts = None if parts is None else part_names(parts)
            signs = parse_signs(signs, parts or ())
        parts, balances = read_signs(signs, parts)
        return cls(cls.from_balances(balances, keep_order=True, parts=parts), names)

    @classmethod
    def default(cls, parts: Iterable[object]) -> "SBP":
        """A balanced tree in which every split is provisional."""
        names = part_names(parts)
        return cls.from_balances(halved([(name,) for name in names]), parts=names)

    @staticmethod
    def pivot(parts: Iterable[object], first: object = None, within: "SBP | None" = None) -> "SBP":
        """Each part against all that follow it, starting with `first` if that is given.

        Here and in the other suggestions, `within` is a partition whose chosen balances are
        kept: only its provisional groups are split.
        """
        names = part_names(parts)
        return _suggested(names, within, pivot_splitter(names, first))

    @staticmethod
    def principal(data: Any, method: str = "auto", within: "SBP | None" = None) -> "SBP":
        """Principal balances of a table of parts, numbered by falling variance.

        "exact" tries every balance, and takes up to 19 parts; "constrained" follows the first
        principal component; "ward" clusters the parts; "auto" is exact where it can be, else
        constrained (Martín-Fernández, Pawlowsky-Glahn, Egozcue and Tolosana-Delgado 2018).
        """
        rows = Labelled.of_parts(data)
        covariance = log_covariance(np.atleast_2d(rows.values), logged=False)
        return principal_partition(covariance, rows.names, method, within)

    @staticmethod
    def guided(data: Any, response: Any, within: "SBP | None" = None) -> "SBP":
        """Balances numbered by falling covariance with a numeric response.

        They are chosen by looking at the response: judge them by Scheffé's intervals.
        """
        rows = Labelled.of_parts(data)
        scores = associations(np.log(np.atleast_2d(rows.values)), Labelled.of(response).values)
        return guided_partition(scores, rows.names, within)

    @staticmethod
    def from_hierarchy(
        table: Any,
        parts: Iterable[object] | None = None,
        levels: Sequence[object] | None = None,
        part_column: object = None,
        within: "SBP | None" = None,
    ) -> "SBP":
        """From a lookup table with a row for each part and a column for each level of grouping.

        `levels` lists those columns, coarsest first; by default they are all the other columns
        but decimal ones, by rising number of groups. Three or more groups side by side are split
        provisionally. Taxonomy strings (`k__Bacteria; p__Firmicutes`, or with bars) stand for a
        column for each rank, and parts that are named by them need no table: give their list.
        """
        names, split = hierarchy_splitter(table, _wanted(parts, within), levels, part_column)
        return _suggested(names, within, split)

    @staticmethod
    def from_newick(
        tree: Any,
        parts: Iterable[object] | None = None,
        within: "SBP | None" = None,
        merge: Mapping[str, Sequence[str]] | None = None,
    ) -> "SBP":
        """From a phylogeny in Newick format, as text or a path. The first child is the numerator.

        Tips that are not among `parts` are pruned, and three or more children are split
        provisionally. A part in `merge` stands at the last common ancestor of its columns.
        """
        names, split = Phylogeny(tree).splitter(_wanted(parts, within), merge)
        return _suggested(names, within, split)

    @property
    def parts(self) -> Group:
        """The parts, in the order in which they were given."""
        return self._parts

    @property
    def balances(self) -> tuple[Balance, ...]:
        """The balances, in the order of `ids`."""
        return self._balances

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """`("y1", "y2", …)`."""
        return tuple(f"y{number}" for number in range(1, len(self._parts)))

    @property
    def labels(self) -> tuple[str, ...]:
        """Each balance's name, or else its parts."""
        return tuple(balance.label for balance in self._balances)

    @property
    def nested(self) -> Any:
        """The whole tree as nested pairs, provisional splits included."""
        return write_nesting(level_order(self._balances, self._parts))

    @property
    def signs(self) -> pd.DataFrame:
        """Balances × parts: +1 in the numerator, −1 in the denominator, else 0."""
        signs = np.sign(self._contrasts.T).astype(int)
        return pd.DataFrame(signs, index=list(self.ids), columns=list(self._parts))

    @property
    def basis(self) -> pd.DataFrame:
        """Parts × balances: the orthonormal Ψ for which the balances are ln(x) · Ψ."""
        return pd.DataFrame(self.contrasts(), index=list(self._parts), columns=list(self.ids))

    def contrasts(self, parts: Iterable[object] | None = None) -> Floats:
        """Ψ as a new array, parts × balances, with its rows in the order of `parts`."""
        if parts is None:
            return self._contrasts.copy()
        names = part_names(parts)
        if self._row_of.keys() != set(names):
            lacking = [name for name in names if name not in self._row_of]
            extra = [name for name in self._parts if name not in names]
            faults = [f"leaves out {listing(lacking)}"] if lacking else []
            faults += [f"has {listing(extra)}, which the composition has not"] if extra else []
            raise CodaError(f"The partition {' and '.join(faults)}. Give both the same parts.")
        return self._contrasts[[self._row_of[name] for name in names]]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {part: row for row, part in enumerate(self._parts)}

    @cached_property
    def _contrasts(self) -> Floats:
        rows: list[int] = []
        weights: list[float] = []
        for balance in self._balances:
            r, s, scale = len(balance.numerator), len(balance.denominator), balance.scale
            rows += map(self._row_of.__getitem__, balance.parts)
            weights += [scale / r] * r + [-scale / s] * s
        sizes = [len(balance.parts) for balance in self._balances]
        matrix = np.zeros((len(self._parts), len(sizes)))
        matrix[rows, np.repeat(np.arange(len(sizes)), sizes)] = weights
        return matrix

    def rename(self, names: Names) -> "SBP":
        """A copy with balances named, by id or in order. None or "" removes a name.

        No two balances can share a name, and none can be named like an id.
        """
        if not isinstance(names, Mapping):
            if (
                isinstance(names, str)
                or not isinstance(names, Sized)
                or len(names) != len(self.ids)
            ):
                raise CodaError(
                    f"Give one name for each of the {len(self.ids)} balances, or name some by "
                    "id: {'y1': 'wet / dry'}."
                )
            names = dict(zip(self.ids, names, strict=True))
        if unknown := [key for key in names if key not in self.ids]:
            raise CodaError(
                f"There is no balance {listing(unknown)}: the ids run from y1 to {self.ids[-1]}."
            )
        renamed = dict(zip(self.ids, self._balances, strict=True))
        for y, name in names.items():
            renamed[y] = replace(renamed[y], name=None if name == y else name)
        for y in names:
            require_own_name(renamed[y], renamed.values())
        return self.from_balances(renamed.values(), keep_order=True, parts=self._parts)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and text, fit for JSON, that `from_dict` restores exactly."""
        return {
            "parts": list(self._parts),
            "balances": [
                {"numerator": list(step.numerator), "denominator": list(step.denominator)}
                | ({"name": step.name} if step.name else {})
                | ({"provisional": True} if step.provisional else {})
                for step in self._balances
            ],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "SBP":
        """The inverse of `to_dict`."""
        try:
            steps = [
                Balance(b["numerator"], b["denominator"], b.get("name"), bool(b.get("provisional")))
                for b in saved["balances"]
            ]
            return cls.from_balances(steps, keep_order=True, parts=saved.get("parts"))
        except (KeyError, TypeError) as error:
            raise CodaError(
                "A saved partition needs 'balances', each with a 'numerator' and a 'denominator'."
            ) from error

    def __eq__(self, other: object) -> bool:
        return self._balances == other._balances if isinstance(other, SBP) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._balances)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        if len(self._parts) <= _MOST_PARTS_NESTED:
            nested = write_nesting(level_order(self._balances, self._parts), unsplit=True)
            names = {y: b.name for y, b in zip(self.ids, self._balances, strict=True) if b.name}
            with suppress(CodaError):  # a saved partition may have a name that is refused
                if SBP(nested, names) == self:
                    return f"cw.SBP({nested!r}{f', names={names!r}' if names else ''})"
        return f"cw.SBP.from_dict({self.to_dict()!r})"


def principal_partition(
    covariance: Floats, parts: Iterable[object], method: str = "auto", within: SBP | None = None
) -> SBP:
    """Principal balances from the covariance of the parts' logs, or of their clr coordinates."""
    names = part_names(parts)
    sbp = _suggested(names, within, principal_splitter(covariance, names, method))
    if within is not None:
        return sbp
    basis = sbp.contrasts()
    return _ranked(sbp, (basis * (covariance @ basis)).sum(axis=0))


def guided_partition(scores: Any, parts: Iterable[object], within: SBP | None = None) -> SBP:
    """The partition whose y1 points most nearly along `scores`, then y2, and so on.

    The scores, one a part, are a fit's log-contrast or the parts' `associations`. The
    higher-scoring side is the numerator. With a log-contrast, y1 therefore has the largest
    coefficient that any balance can have.
    """
    names, values = part_names(parts), np.asarray(scores, dtype=float)
    sbp = _suggested(names, within, guided_splitter(values, names))
    return _ranked(sbp, values @ sbp.contrasts()) if within is None else sbp


def _wanted(parts: Iterable[object] | None, within: SBP | None) -> Group | None:
    return part_names(parts) if parts is not None else within.parts if within else None


def _suggested(parts: Group, within: SBP | None, split: Splitter) -> SBP:
    """The partition that `split` makes of all parts, or of each provisional group of `within`."""
    if within is None:
        return SBP.from_balances(split([(part,) for part in parts]), parts=parts)
    within.contrasts(parts)  # Refuses a partition of other parts.
    return SBP.from_balances(completed(within.balances, parts, split), parts=parts)


def _ranked(sbp: SBP, merit: Floats) -> SBP:
    """The same balances, numbered by falling merit."""
    order = np.argsort(-merit, kind="stable")
    return SBP.from_balances([sbp.balances[i] for i in order], keep_order=True, parts=sbp.parts)
