"""A cold `cw.fit` with its tests, against the fastest peer."""

from functools import partial

from .measuring import Rows, ms, ratio, seconds, verdict
from .peers import python_peers, r_peer
from .tables import RESPONSES, Case, fit, simulated, tourism


def with_tests(case: Case) -> object:
    result = fit(case)
    return result.coefficients, result.tests


def rows() -> Rows:
    yield ["table", "family", "ours", "fastest peer", "its time", "ratio", "target", ""]
    for size in ((200_000, 20), (215, 5), (19_142, 3)):
        is_large = size[0] > 100_000
        for family in RESPONSES:
            case = simulated(*size, family)
            ours = seconds(partial(with_tests, case))
            peers = dict([*python_peers(case), *([r_peer(case)] if is_large else [])])
            name = min(peers, key=peers.__getitem__)
            lead = peers[name] / ours
            target, met = (
                ("3×", lead >= 3) if is_large else ("1× or 5 ms", lead >= 1 or ours < 5e-3)
            )
            shape = "{:,} × {}".format(*size)
            yield [
                shape,
                family,
                ms(ours),
                name,
                ms(peers[name]),
                ratio(lead),
                target,
                verdict(met),
            ]
    ratings = {"tourism": tourism(), "5 levels": simulated(19_142, 3, "ordered_logit")}
    for table, case in ratings.items():
        ours = seconds(partial(with_tests, case))
        peers = [*python_peers(case), r_peer(case)]
        for (name, theirs), target in zip(peers, (50, 5), strict=True):
            lead = theirs / ours
            times = [ms(ours), name, ms(theirs), ratio(lead)]
            yield [table, case[3], *times, f"{target}×", verdict(lead >= target)]
