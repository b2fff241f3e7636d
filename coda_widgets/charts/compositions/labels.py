"""Short labels: on these charts, `jobs_farming / jobs_industry` is `jobs: farming / industry`."""

from collections.abc import Sequence

from ...geometry.sbp import SBP, Balance
from ...models.compositions.pairing import without_shared_words
from ...names import Names


def balance_labels(sbp: SBP, parts: Sequence[str], names: Names) -> list[str]:
    """Each balance's name, or its parts without the words that they all share."""
    short = dict(zip(parts, without_shared_words(names.each(parts)), strict=True)).__getitem__
    return [
        each.name
        or Balance(tuple(map(short, each.numerator)), tuple(map(short, each.denominator))).label
        for each in sbp.balances
    ]
