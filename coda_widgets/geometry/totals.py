"""The four ways to measure a composition's size (Coenders et al. 2017, 3.2, 4.2 and 4.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Floats
from ..errors import CodaError
from ..names import Names
from ..text import did_you_mean, listing

TotalKind = Literal["geometric", "sum", "subset", "none"]

_CONSEQUENCES = {
    "geometric": "It separates size from shares, and fits just as a model of the log parts does.",
    "sum": "Another model: the fit and the balances' estimates change; parts must share a unit.",
    "subset": "It fits as the geometric total does, but the balances' estimates mix in size.",
    "none": "Shares only: the balances' estimates are biased if size matters.",
}


@dataclass(frozen=True)
class Total:
    """A measure of size, and the parts that it covers."""

    kind: TotalKind
    parts: tuple[str, ...] = ()

    @classmethod
    def of(cls, choice: str | Sequence[str] | None, parts: Sequence[str]) -> Self:
        """The total named by `"geometric"`, `"sum"`, a list of parts or `None`."""
        if choice is None:
            return cls("none")
        if choice == "geometric":
            return cls("geometric", tuple(parts))
        if choice == "sum":
            return cls("sum", tuple(parts))
        if isinstance(choice, str):
            raise CodaError(
                f"There is no total '{choice}'.{did_you_mean(choice, ['geometric', 'sum'])} "
                "Use 'auto', 'geometric', 'sum', a list of parts, or None."
            )
        if not choice:
            raise CodaError("A subset total needs at least one part. Choose one, or another total.")
        if strangers := [part for part in choice if part not in parts]:
            raise CodaError(
                f"The subset total uses {listing(strangers)}, not in the composition. "
                f"Choose among {listing(parts)}, or another total."
            )
        return cls("subset", tuple(part for part in parts if part in choice))

    @property
    def choice(self) -> str | tuple[str, ...] | None:
        """The argument that names it."""
        return {"subset": self.parts, "none": None}.get(self.kind, self.kind)

    def shown(self, names: Names) -> Self:
        """With the parts as people call them, for its `label` and `formula`."""
        return type(self)(self.kind, tuple(names.each(self.parts)))

    @property
    def label(self) -> str:
        """What the total's coefficient is called."""
        if self.kind == "subset":
            return f"total ({listing(self.parts, most=3, quote=False)})"
        return "no total" if self.kind == "none" else f"total ({self.kind})"

    @property
    def formula(self) -> str:
        """The definition, in the parts' own names."""
        if self.kind == "none":
            return "no t in the model"
        terms = [part if self.kind == "sum" else f"ln {part}" for part in self.parts]
        added = " + ".join(terms if len(terms) <= 3 else [terms[0], "…", terms[-1]])
        if self.kind == "sum":
            return f"t = ln({added})"
        return f"t = ({added}) / √{len(terms)}" if len(terms) > 1 else f"t = {added}"

    @property
    def consequence(self) -> str:
        """What choosing this total does to the model, in one sentence."""
        return _CONSEQUENCES[self.kind]

    def weights(self, parts: Sequence[str]) -> Floats:
        """The weight of each log part in a geometric or subset total."""
        covered = set(self.parts)
        return np.array([part in covered for part in parts]) / np.sqrt(len(covered))

    def values(self, log_parts: Floats, parts: Sequence[str]) -> Floats:
        """The total of each row of `log_parts` (rows × parts)."""
        return log_sum(log_parts) if self.kind == "sum" else log_parts @ self.weights(parts)

    def matched(self, log_parts: Floats, parts: Sequence[str], totals: Floats) -> Floats:
        """The log parts with the same ratios, but these values of the total."""
        per_log = 1 if self.kind == "sum" else len(self.parts) ** 0.5
        return log_parts + ((totals - self.values(log_parts, parts)) / per_log)[:, None]


def log_sum(log_parts: Floats) -> Floats:
    """The log of each row's sum, one column at a time so that a long table is not copied."""
    largest = log_parts.max(axis=1)
    scaled = np.zeros_like(largest)
    for column in log_parts.T:
        scaled += np.exp(column - largest)
    return largest + np.log(scaled)


def with_log_sum(log_parts: Floats) -> Floats:
    """The log parts, and their `log_sum` as a last column."""
    return np.column_stack([log_parts, log_sum(log_parts)])
