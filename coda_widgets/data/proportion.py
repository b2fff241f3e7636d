"""A response that is a proportion, out of 1 or of 100."""

from dataclasses import dataclass

import numpy as np

from ..errors import Caution, Remedy
from ..spec import Spec
from ..text import counted
from .checks import refuse_rows
from .response import Response, continuous
from .sample import Sample

_ROUNDING = 1e-6  # such as single precision leaves in a sum of shares
_FEW = 0.1


@dataclass(frozen=True, eq=False)
class Proportion(Response):
    """Its `values` are shares of 1, and the column's were out of `whole`."""

    whole: int = 1
    cautions: tuple[Caution, ...] = ()


def proportion(sample: Sample, spec: Spec) -> Proportion:
    """It is in percent if any value is above 1."""
    name, values = sample.response_name, continuous(sample, spec).values
    above_one = int((values > 1 + _ROUNDING).sum())
    whole = 100 if above_one else 1
    refuse_rows(
        np.abs(values / whole - 0.5) > 0.5 + _ROUNDING,
        sample.names,
        f"The response '{name}' is below 0 or above 100",
        "The fractional family needs a proportion, out of 1 or of 100: correct those rows, or "
        "choose another family.",
        [Remedy("Use the gaussian family", {"family": "gaussian"})],
    )
    note = f"'{name}' is read as a proportion out of {whole}."
    if above_one:
        note = f"'{name}' is read as a percentage, and is fitted and predicted as a share of 1."
    cautions = []
    if 0 < above_one <= _FEW * np.count_nonzero(values):
        text = (
            f"'{name}' is read as a percentage only because it is above 1 in "
            f"{counted(above_one, 'row')}. If it is a share of 1, correct or leave out such rows: "
            "they make every effect 100 times too small."
        )
        cautions.append(Caution(text))
    shares = np.clip(values / whole, 0, 1)
    return Proportion(name, shares, notes=(note,), cautions=tuple(cautions), whole=whole)
