"""How a script builds the columns of each term. The templates `terms.*` have a macro for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import singledispatch
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np

from ...design.products import Curve, Moderated
from ...design.terms import Balances, CovariateTerm, Intercept, Partitions, Size, Term
from ...design.transforms import Logarithm, Spline
from ...models.model import Model
from ..escaping import variable_names
from ..preparation import covariate_steps
from ..script_data import ScriptData

# The names that the scripts give to columns of their own. R names a level's term y + 1.
_OWN_NAMES = ("y", "log_exposure", "weight", "cluster", "hazard_stratum", "group", "Q")


class Column(NamedTuple):
    """Python calls it as the table of coefficients does. R needs a plain `variable`."""

    name: str
    variable: str


@dataclass(frozen=True)
class ScriptColumns:
    """The columns of each term, in the order of the model's coefficients."""

    by_term: Mapping[Term, list[Column]]
    response_variable: str
    parts_variables: Mapping[str, str]  # what holds each composition's parts
    partitions: Partitions
    data: ScriptData

    @classmethod
    def of(cls, model: Model, data: ScriptData) -> "ScriptColumns":
        names, sample = model.terms["term"], model.nested.sample
        rows = rows_by_term(model)
        # In R a category is one variable, whatever its number of levels.
        wanted = {
            row: term.name if isinstance(term, CovariateTerm) else names[row]
            for term, own in rows.items()
            for row in own
        }
        tested = [wanted[row] for term, own in rows.items() if term.aspects for row in own]
        own_variables = variable_names(tested, _OWN_NAMES)
        others = [wanted[row] for term, own in rows.items() if not term.aspects for row in own]
        taken = [*_OWN_NAMES, "t", *own_variables.values()]
        other_variables = variable_names(others, taken)
        response = variable_names([sample.response_name], [*taken, *other_variables.values()])
        by_term = {
            term: [
                Column(
                    names[row], (own_variables if term.aspects else other_variables)[wanted[row]]
                )
                for row in own
            ]
            for term, own in rows.items()
        }
        parts = {name: f"x{i}" if name else "x" for i, name in enumerate(sample.compositions, 1)}
        return cls(by_term, response[sample.response_name], parts, model.partitions, data)

    @property
    def all(self) -> list[Column]:
        return [column for own in self.by_term.values() for column in own]

    @property
    def balances(self) -> list[Column]:
        terms = self.by_term.items()
        return [column for term, own in terms if isinstance(term, Balances) for column in own]

    @property
    def adjusted_for(self) -> list[str]:
        """R's variables that stay in every model."""
        kept = [x for x in self.by_term if not x.aspects and not isinstance(x, Intercept)]
        return list(dict.fromkeys(each.variable for term in kept for each in self.by_term[term]))

    @property
    def steps(self) -> list[dict[str, Any]]:
        """For each term, the `macro` that builds its `columns`, and what else that reads."""
        return [{"columns": own} | _step(term, self) for term, own in self.by_term.items()]

    def dropped_by(self, test: str) -> list[Column]:
        terms = self.by_term.items()
        return [column for term, own in terms if test in term.aspects for column in own]


def rows_by_term(model: Model) -> dict[Term, list[int]]:
    """Each term's rows in the table of coefficients, in that table's order."""
    rows = {
        term: np.flatnonzero(model.weights[:, place].any(axis=1)).tolist()
        for term, place in model.design.places.items()
    }
    return {term: rows[term] for term in sorted(rows, key=rows.__getitem__) if rows[term]}


@singledispatch
def _step(term: Term, script: ScriptColumns) -> dict[str, Any]:
    raise NotImplementedError(f"No script can build a {type(term).__name__}.")


@_step.register
def _intercept(term: Intercept, script: ScriptColumns) -> dict[str, Any]:
    return {"macro": "intercept"}


@_step.register
def _balances(term: Balances, script: ScriptColumns) -> dict[str, Any]:
    sbp, parts = script.partitions[term.composition], script.parts_variables[term.composition]
    return {"macro": "balances", "parts": parts, "balances": sbp.balances, "scope": term.scope}


@_step.register
def _size(term: Size, script: ScriptColumns) -> dict[str, Any]:
    parts = script.parts_variables[term.composition]
    return {"macro": "total", "parts": parts, "total": term.total, "scope": term.scope}


@_step.register
def _covariate(term: CovariateTerm, script: ScriptColumns) -> dict[str, Any]:
    columns = script.by_term[term]
    names, variables = [each.name for each in columns], {term.name: columns[0].variable}
    steps = covariate_steps([term.coding], names, variables, script.data)
    return {"macro": "covariate", "covariates": steps}


@_step.register
def _logarithm(term: Logarithm, script: ScriptColumns) -> dict[str, Any]:
    return {"macro": "logarithm", "source": script.data.name(term.name)}


@_step.register
def _spline(term: Spline, script: ScriptColumns) -> dict[str, Any]:
    return {"macro": "spline", "source": script.data.name(term.name)}


@_step.register
def _moderated(term: Moderated, script: ScriptColumns) -> dict[str, Any]:
    name, levels = term.moderator.name, term.moderator.coding.levels
    step = {"source": script.data.name(name), "factors": script.by_term[term.factor]}
    if levels is None:
        return step | {"macro": "by_number"}
    pairs = product(script.data.levels(name, levels[1:]), script.by_term[term.factor])
    return step | {"macro": "by_category", "pairs": list(pairs)}


@_step.register
def _curve(term: Curve, script: ScriptColumns) -> dict[str, Any]:
    first, second = script.by_term[term.first], script.by_term[term.second]
    pairs = combinations_with_replacement(first, 2) if first == second else product(first, second)
    return {"macro": "curve", "pairs": list(pairs)}
