"""`simulate`, and what it returns. That opens an explorer, so it stands above the widgets."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Floats
from .data.limits import MAX_PARTS
from .errors import CodaError
from .estimators.families import ESTIMATORS, FAMILIES
from .geometry.sbp import SBP
from .spec import Spec
from .teaching.draws import draw_effects, draw_parts, random_state
from .teaching.groups import GROUP, Grouped, with_group_levels
from .teaching.simulated_data import SimulatedData, log_slopes
from .text import did_you_mean, listing

_MOST_CELLS = 10_000_000
_FAR_OUT = 10  # standard deviations


class Simulation(SimulatedData):
    """Simulated `data`, and the model behind them. `simulate` makes one.

    `effects` are the true coefficients of `sbp`'s balances and of the geometric total, and
    `log_coefficients` the same model as coefficients of the log parts. `with_seed(seed)` is the
    same call of `simulate` for another student.
    """

    def explore(self, **changes: Any) -> Any:
        """An explorer of the data whose coefficient chart marks the truth."""
        from .widgets.teaching import SimulationExplorer

        return SimulationExplorer(self, **changes)


def simulate(
    seed: str | int,
    parts: int | Iterable[str] | None = None,
    *,
    sbp: Any = None,
    effects: Mapping[str, float] | None = None,
    family: str = "gaussian",
    n: int = 200,
    response: str = "response",
    noise: float = 1.0,
    drift: float = 0.5,
    outliers: float = 0.0,
    groups: int | None = None,
    group_sd: float = 1.0,
    between: Mapping[str, float] | None = None,
) -> Simulation:
    """Simulate a composition and a response with known effects.

    Parameters
    ----------
    seed
        A student's name or number. The same seed gives the same data in every process.
    parts
        Their names, or how many. By default those of `sbp`, or else four.
    sbp
        The partition in which `effects` are given. By default, a balanced one.
    effects
        True coefficients, by a balance's id or name and "t" for the geometric total. Those left
        out are zero, so `{}` gives pure noise. By default the seed chooses them all.
    family
        Any family of `fit`. Ordinal responses have five levels; gamma and negbin have shape 4.
        "cox" adds a column `time`: Weibull times, about half of them censored.
    n, response
        The number of rows, and the name of the response.
    noise
        The standard deviation of a gaussian response's errors.
    drift
        How much the shares change with size, from −1 to 1. At 0 they are independent of it.
    outliers
        The share of rows, under a half, whose gaussian response is ten standard deviations too
        high. They are those with the most of the first part, where they mislead least squares.
    groups, group_sd
        Into how many groups the rows fall, in a column `group`, and the standard deviation of the
        groups' intercepts. Half of the parts' variance is then between groups.
    between
        The true coefficients between groups, like `effects`, which are then those within them.

    >>> sim = cw.simulate("Ada", ["sand", "silt", "clay"], effects={"y1": 0.8, "t": 0.3})
    >>> sim.explore()
    """
    arguments = dict(locals())
    random = random_state(arguments.pop("seed"))
    partition = _partition(parts, sbp)
    count = len(partition.parts)
    if family not in FAMILIES:
        raise CodaError(
            f"There is no family '{family}'.{did_you_mean(family, FAMILIES)} "
            f"Use {listing(FAMILIES, most=len(FAMILIES), last='or')}."
        )
    if not isinstance(n, Integral) or not 1 <= int(n) <= _MOST_CELLS // count:
        raise CodaError(f"n must be a whole number from 1 to {_MOST_CELLS // count:,}, not {n!r}.")
    if not _is_number(noise) or noise <= 0:
        raise CodaError(f"noise must be a positive number, not {noise!r:.60}.")
    if not _is_number(drift) or abs(drift) > 1:
        raise CodaError(f"drift must be a number from −1 to 1, not {drift!r:.60}.")
    if str(response) in partition.parts:
        raise CodaError(f"'{response}' is a part. Give the response another name.")

    _check_groups(groups, group_sd, between, family, n)
    _check_outliers(outliers, family)

    # Drawn even if they are given, so that a seed's parts do not depend on the effects.
    values = draw_effects(random, count)
    if effects is not None:
        values = _given_effects(effects, partition)
    amounts = draw_parts(random, n, count, drift)
    slopes, columns, grouped = log_slopes(partition, values), {}, None
    effect = np.log(amounts) @ slopes
    if groups is not None:
        of_means = (
            slopes if between is None else log_slopes(partition, _given_effects(between, partition))
        )
        grouped, group = Grouped(group_sd, of_means), np.arange(n) * groups // n
        amounts = with_group_levels(random, amounts, group, drift)
        effect = grouped.effect(random, np.log(amounts), group, slopes)
        columns[GROUP] = [f"g{number + 1}" for number in group]
    data = pd.DataFrame(amounts, columns=list(partition.parts))
    columns |= FAMILIES[family].draw_columns(random, effect - effect.mean(), noise)
    if spoilt := round(outliers * n):
        columns["response"][np.argsort(amounts[:, 0])[-spoilt:]] += _FAR_OUT * noise
    for role, drawn in columns.items():
        name = str(response) if role == "response" else role
        if name in data:
            raise CodaError(f"The simulation makes a column '{name}'. Use another name.")
        data[name] = drawn
    true = pd.Series(values, [*partition.ids, "t"], name="truth")
    with_seed = partial(simulate, **arguments | {"parts": None, "sbp": partition})
    return Simulation(data, partition, true, family, seed, with_seed, grouped)


def _check_outliers(outliers: Any, family: str) -> None:
    if not _is_number(outliers) or not 0 <= outliers < 0.5:
        raise CodaError(f"outliers must be a share from 0 to under 0.5, not {outliers!r:.60}.")
    if outliers and not FAMILIES[family].scale.is_linear:
        raise CodaError(f"outliers= needs a response that can be any number, not '{family}'.")


def _check_groups(groups: Any, group_sd: Any, between: Any, family: str, n: int) -> None:
    if groups is None:
        if between is not None or group_sd != 1:
            raise CodaError("between= and group_sd= are about groups. Say how many with groups=.")
        return
    if (family, "random") not in ESTIMATORS:
        suitable = [name for name, variant in ESTIMATORS if variant == "random"]
        raise CodaError(f"Groups need the family {listing(suitable, last='or')}, not '{family}'.")
    if not isinstance(groups, Integral) or not 2 <= int(groups) < n:
        raise CodaError(f"groups must be a whole number from 2 to n − 1, not {groups!r:.60}.")
    if not _is_number(group_sd) or group_sd < 0:
        raise CodaError(f"group_sd must be a number from 0 up, not {group_sd!r:.60}.")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _partition(parts: Any, sbp: Any) -> SBP:
    if parts is None and sbp is None:
        parts = 4
    if isinstance(parts, Integral):
        if not 2 <= int(parts) <= MAX_PARTS:
            raise CodaError(f"A composition has from 2 to {MAX_PARTS} parts, not {parts}.")
        parts = [f"x{number}" for number in range(1, int(parts) + 1)]
    return Spec(parts=parts, sbp=sbp).compositions[""].partition()


def _given_effects(effects: Mapping[str, float], sbp: SBP) -> Floats:
    terms = [*sbp.ids, "t"]
    if not isinstance(effects, Mapping):
        raise CodaError("Give the effects as a dict, such as {'y1': 0.8, 't': 0.3}.")
    place = {name: row for names in (sbp.labels, terms) for row, name in enumerate(names)}
    values = np.zeros(len(terms))
    for name, value in effects.items():
        if name not in place:
            raise CodaError(
                f"There is no term '{name}'.{did_you_mean(name, place)} Use a balance's id "
                f"(y1 to {sbp.ids[-1]}) or name, or 't' for the total."
            )
        if not _is_number(value):
            raise CodaError(f"The effect of '{name}' must be a number, not {value!r:.60}.")
        values[place[name]] = value
    return values
