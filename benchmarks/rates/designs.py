"""The designs on which error rates are measured."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import robust as r
from . import studies as s
from .repeated import by_group, repeated
from .studies import Draw, Study, lognormal, of_family, unrelated
from .surveys import events_by_cluster, stratified
from .survival import FollowUp, in_pairs, shared_frailty, surviving

FRACTIONAL, FIRTH, MM = {"family": "fractional"}, {"estimator": "firth"}, {"estimator": "mm"}


class Design(NamedTuple):
    """Intervals are judged where the model is true: `ordinary` ones, and `scheffe`'s."""

    name: str
    draw: Draw
    shares_matter: bool = False
    ordinary: bool = True
    scheffe: bool = True


def misspecified(name: str, draw: Draw, shares_matter: bool = False) -> Design:
    return Design(name, draw, shares_matter, ordinary=False, scheffe=False)


def noise(name: str, predictors: Draw, **options: Any) -> Design:
    return Design(name, unrelated(predictors, s.even_noise, **options))


def family(name: str, predictors: Draw, response: s.Family, **options: Any) -> Design:
    return Design(name, unrelated(predictors, of_family(response), **options))


def wrong_family(name: str, predictors: Draw, response: s.Family, **options: Any) -> Design:
    return misspecified(name, unrelated(predictors, of_family(response), **options))


def clustered(name: str, predictors: Draw) -> Design:
    return Design(name, unrelated(predictors, s.noise_by_cluster))


def strong_logit(name: str, predictors: Draw, slope: float) -> Design:
    return Design(name, s.following_ratio(predictors, s.binary(0.5), slope), shares_matter=True)


def zeros(name: str, predictors: Draw, method: str) -> Design:
    draw = s.below_limit(s.following_ratio(predictors, s.normal, 0.7), method)
    return misspecified(f"{name}, `{method}`", draw, shares_matter=True)


def of_shares(name: str, predictors: Draw, signal: Any) -> Design:
    return misspecified(name, s.following(predictors, signal), shares_matter=True)


def simulated() -> Iterator[Design]:
    yield noise("Normal, 4 parts in 60 rows", lognormal(60, 4))
    yield family("Logit, 12 parts in 60 rows", lognormal(60, 12), s.binary(0.3))
    yield family("Logit, 40 parts in 150 rows", lognormal(150, 40), s.binary(0.5))
    yield family(
        "Ordinal, 30 parts in 100 rows", lognormal(100, 30), s.graded, family="ordered_logit"
    )
    yield family(
        "Negative binomial, 25 parts in 100 rows",
        lognormal(100, 25),
        s.overdispersed(10, 1),
        family="negbin",
    )
    yield noise("HC1, 20 parts in 80 rows", lognormal(80, 20), cov_type="HC1")
    yield family("HC3, 6 events in 2,000 rows", lognormal(2000, 4), s.events(6), cov_type="HC3")
    yield clustered("8 clusters", s.in_clusters([20] * 8))
    yield clustered("50 clusters of 12 to 600 rows", s.in_clusters(600 // np.arange(1, 51)))
    yield noise("Uneven weights, 12 parts in 200 rows", s.with_weights(lognormal(200, 12)))
    yield misspecified("Noise grows with size", unrelated(lognormal(200, 4), s.noise_by_size))
    yield misspecified(
        "One far, noisy row in 40",
        unrelated(s.with_far_row(lognormal(40, 4)), s.noise_of_first_row),
    )
    yield wrong_family(
        "Poisson, mildly overdispersed", lognormal(40, 4), s.overdispersed(5, 10), family="poisson"
    )
    yield wrong_family("Gamma, log-normal noise", lognormal(60, 4), s.skewed(1.5), family="gamma")
    yield strong_logit("Logit near separation, 3 parts in 60 rows", lognormal(60, 3), 5.5)
    yield strong_logit("Logit, strong effect, 30 parts in 200 rows", lognormal(200, 30), 1.8)
    for method in ("multiplicative", "lrem", "censored"):
        yield zeros("30% below a limit", s.spread_first_part(lognormal(500, 4)), method)
    yield of_shares("Nearly closed rows", s.nearly_closed(lognormal(300, 4)), s.first_share)
    yield of_shares("Total mostly evenness", closely_sized(0.12), s.evenness)
    yield of_shares("Total partly evenness", closely_sized(0.3), s.evenness)
    search = s.searched(unrelated(lognormal(100, 12), s.even_noise))
    yield Design("The 3 strongest of 12 parts kept", search, ordinary=False)
    yield family(
        "`by=`, logit, 4 parts in 120 rows", s.with_groups(lognormal(120, 4)), s.binary(0.4)
    )
    curved = unrelated(lognormal(150, 3), s.noise_by_size, curved=True)
    yield misspecified("`curved=True`, noise grows with size", curved)
    halves = {"a": ["x0", "x1", "x2"], "b": ["x3", "x4", "x5"]}
    two = unrelated(lognormal(100, 6), s.noise_by_ratio, parts=halves)
    yield misspecified("Two compositions, noise grows with a ratio", two)


def surveys() -> Iterator[Design]:
    lopsided = np.random.default_rng(0).permutation(600 // np.arange(1, 25))
    yield clustered("Survey, 16 strata of 2 clusters", stratified([30] * 32))
    yield clustered("Survey, 6 strata of 2 clusters", stratified([25] * 12))
    yield clustered("Survey, 12 strata, clusters of 25 to 600 rows", stratified(lopsided))
    yield clustered("Survey, 15% subpopulation in 10 strata", stratified([20] * 30, 3, share=0.15))
    yield noise("Survey, 20 strata of 3 rows", stratified([1] * 60, 3))
    rare = unrelated(stratified([25] * 32, share=0.3), events_by_cluster(0.1))
    yield Design("Survey, logit in a subpopulation, 24 events", rare)


def of_survival() -> Iterator[Design]:
    usual, rare = FollowUp(), FollowUp(share=0.016)
    lopsided = s.in_clusters(150 // np.arange(1, 31))
    for name, draw in {
        "4 parts in 25 rows": surviving(lognormal(25, 4), FollowUp(share=1)),
        "8 events in 500 rows": surviving(lognormal(500, 4), rare),
        "30 parts in 100 rows": surviving(lognormal(100, 30), FollowUp(share=0.8)),
        "all events at 3 visits": surviving(lognormal(80, 4), FollowUp(visits=3)),
        "delayed entry, 10 parts in 50 pairs": surviving(
            in_pairs(lognormal(100, 10)), FollowUp(share=0.9, is_delayed=True)
        ),
        "robust errors, 8 events": surviving(lognormal(500, 4), rare, cov_type="HC0"),
        "8 clusters": surviving(s.in_clusters([20] * 8), usual, shared_frailty),
        "30 clusters of 5 to 150 rows": surviving(lopsided, usual, shared_frailty),
        "uneven weights, 8 parts in 200 rows": surviving(s.with_weights(lognormal(200, 8)), usual),
    }.items():
        yield Design(f"Cox, {name}", draw)
    strong = surviving(lognormal(40, 4), usual, slope=3)
    yield Design("Cox, strong effect, 4 parts in 40 rows", strong, shares_matter=True)


def with_intercepts() -> Iterator[Design]:
    lopsided, counts = [150, 40, 10, 10, 5, 5, 3, 3, 2, 2, 1, 1], s.poisson(3)
    logit, poisson = s.binary(0.4), {"family": "poisson"}

    def design(name: str, predictors: Draw, noise: s.Noise, true: bool, **options: Any) -> Design:
        draw = unrelated(predictors, noise, **options)
        # Each scope has Scheffé's bound to itself, as each of several compositions has.
        scheffe = true and "within" not in options
        return Design(f"Random intercept, {name}", draw, ordinary=true, scheffe=scheffe)

    for name, sizes, noise, options in [
        ("5 groups of 6", [6] * 5, by_group(), {}),
        ("15 pairs", [2] * 15, by_group(), {}),
        ("12 groups of 1 to 150", lopsided, by_group(spread=0.3), {}),
        ("within, 8 groups of 6", [6] * 8, by_group(spread=0.5), {"within": True}),
        ("within, 12 groups of 1 to 150", lopsided, by_group(spread=0.3), {"within": True}),
        ("logit, 20 groups of 4", [4] * 20, by_group(logit), {}),
        ("logit, within, 10 groups of 15", [15] * 10, by_group(logit), {"within": True}),
        (
            "Poisson, within, 12 groups of 1 to 150",
            lopsided,
            by_group(counts, 0.5),
            poisson | {"within": True},
        ),
    ]:
        yield design(name, repeated(sizes), noise, True, **options)
    slopes, serial = by_group(slopes=0.7), by_group(memory=0.8)
    options = {"within": True, "cluster": "group"}
    yield design(
        "within, clustered, slopes differ in 15 groups of 10",
        repeated([10] * 15),
        slopes,
        True,
        **options,
    )
    yield design("slopes differ in 10 groups of 20", repeated([20] * 10), slopes, False)
    yield design(
        "within, slopes differ in 12 groups of 1 to 150",
        repeated(lopsided),
        slopes,
        False,
        within=True,
    )
    yield design(
        "serial correlation in 10 groups of 20", repeated([20] * 10, memory=0.8), serial, False
    )
    yield design(
        "logit, slopes differ in 12 groups of 20",
        repeated([20] * 12),
        by_group(logit, slopes=1),
        False,
    )
    yield design(
        "Poisson, overdispersed in 15 groups of 8",
        repeated([8] * 15),
        by_group(s.overdispersed(5, 2), 0.5),
        False,
        **poisson,
    )


def with_effect(name: str, predictors: Draw, response: s.Family, slope: float, **how) -> Design:
    draw = s.following_ratio(predictors, response, slope)
    return Design(name, lambda rng: replace(draw(rng), options=how), shares_matter=True)


def fractional() -> Iterator[Design]:
    for name, predictors, response in (
        ("4 parts in 25 rows", lognormal(25, 4), r.beta(0.3, 8)),
        ("20 parts in 80 rows", lognormal(80, 20), r.beta(0.3, 8)),
        ("mean of 3% and skewed, 60 rows", lognormal(60, 4), r.beta(0.03, 10)),
        ("85% zeros in 100 rows", lognormal(100, 4), r.mostly_zero),
        ("one far row in 40", s.with_far_row(lognormal(40, 4)), r.beta(0.2, 4)),
        ("uneven weights, 150 rows", s.with_weights(lognormal(150, 4)), r.beta(0.2, 4)),
    ):
        yield family(f"Fractional, {name}", predictors, response, **FRACTIONAL)
    for name, predictors, response in (
        ("noise grows with size", lognormal(80, 4), r.of_uneven_precision(0.2)),
        ("mean of 10%, noise grows with size", lognormal(80, 4), r.of_uneven_precision(0.1)),
        ("8 clusters", s.in_clusters([20] * 8), r.proportion_by_cluster),
        (
            "20 clusters of 5 to 100",
            s.in_clusters(100 // np.arange(1, 21)),
            r.proportion_by_cluster,
        ),
    ):
        yield Design(f"Fractional, {name}", unrelated(predictors, response, **FRACTIONAL))
    yield with_effect(
        "Fractional, strong effect", lognormal(50, 4), r.beta(0.3, 8), 2, **FRACTIONAL
    )


def firth() -> Iterator[Design]:
    for name, predictors, response in (
        ("4 parts in 20 rows", lognormal(20, 4), s.binary(0.5)),
        ("12 parts in 60 rows", lognormal(60, 12), s.binary(0.3)),
        ("4 events in 300 rows", lognormal(300, 4), s.events(4)),
        ("one far row in 40", s.with_far_row(lognormal(40, 4)), s.binary(0.3)),
        ("a level of 4 rows in 50", r.with_rare_level(lognormal(50, 4), 4), s.binary(0.2)),
    ):
        yield family(f"Firth, {name}", predictors, response, **FIRTH)
    yield with_effect("Firth, often separated", lognormal(30, 3), s.binary(0.5), 6, **FIRTH)


def mm() -> Iterator[Design]:
    yield noise("MM, 4 parts in 25 rows", lognormal(25, 4), **MM)
    yield noise("MM, 4 parts in 60 rows", lognormal(60, 4), **MM)
    yield noise("MM, 15 parts in 60 rows", lognormal(60, 15), **MM)
    yield noise("MM, a level of 3 rows in 50", r.with_rare_level(lognormal(50, 4), 3), **MM)
    yield noise("MM, `by=`, 90 rows", s.with_groups(lognormal(90, 4)), **MM)
    yield family("MM, 15% outliers in 60 rows", lognormal(60, 4), r.with_outliers(0.15), **MM)
    yield family("MM, t with 2 df, 40 rows", lognormal(40, 4), r.heavy_tailed, **MM)
    yield wrong_family("MM, skewed noise", lognormal(100, 4), s.skewed(1.3), **MM)
    for name, predictors, response in (
        ("noise grows with size", lognormal(200, 4), s.noise_by_size),
        ("noise grows with a ratio", lognormal(80, 4), s.noise_by_ratio),
        ("one far, noisy row in 40", s.with_far_row(lognormal(40, 4)), s.noise_of_first_row),
    ):
        yield misspecified(f"MM, {name}", unrelated(predictors, response, **MM))


def closely_sized(spread: float) -> Draw:
    """Rows whose sums are independent of their shares, with this standard deviation in logs."""

    def draw(rng: s.Rng) -> Study:
        parts = s.named(rng.normal(0, 0.9, (300, 4)))
        return Study(parts.mul(rng.lognormal(3, spread, 300) / parts.sum(axis=1), axis=0))

    return draw


def compositional(model: str) -> Iterator[Design]:
    # The scalar model's errors are robust, so its intervals should hold under any noise.
    robust = Design if model == "scalar" else misspecified
    even, growing, lone = s.even_noise, s.noise_by_ratio, s.noise_of_first_row
    for kind, name, predictors, first, others in (
        (Design, "12 rows", lognormal(12, 3), even, even),
        (Design, "one part 6 times as noisy", lognormal(40, 5), s.loud_noise, even),
        (robust, "noise grows with a ratio", lognormal(100, 4), growing, growing),
        (robust, "one part's noise grows with a ratio", lognormal(300, 5), growing, even),
        (robust, "one far, noisy row in 40", s.with_far_row(lognormal(40, 3)), lone, lone),
    ):
        draw = s.composition_response(predictors, model, first, others)
        yield kind(f"{model.capitalize()} model, {name}", draw)


def real(folder: Path) -> Iterator[Design]:
    """The predictors are real and stay as they are. The responses are simulated."""

    def table(name: str, parts: Any, rows: Any = slice(None), **roles: Any) -> Draw:
        data = pd.read_csv(folder / "data" / f"{name}.csv").iloc[rows].reset_index(drop=True)
        columns = {}
        if "cluster" in roles:
            columns["cluster"] = data.groupby(roles["cluster"]).ngroup().to_numpy()
        if "weights" in roles:
            columns["weights"] = data[roles["weights"]]
        chosen = data.iloc[:, parts] if isinstance(parts, slice) else data[parts]
        study = Study(chosen.astype(float), columns, {role: role for role in columns})
        return lambda rng: study

    waste = table("waste", slice(2, 7))
    wholesale = table("wholesale", slice(6))
    gut = table("gut_shares", slice(60))
    crohn = table("crohn", slice(20), slice(None, None, 8))
    mix = ["cement", "water", "coarse_aggregate", "fine_aggregate"]
    diet = table("diet_survey", slice(3), cluster=["stratum", "psu"], weights="weight")
    streams = table("la_paloma", ["V", "P", "Ti", "Ba", "Li"])
    women = table("sectors", slice(4, 7))

    yield misspecified("Waste, noise grows with a ratio", unrelated(waste, s.noise_by_ratio))
    yield wrong_family("Waste, skewed noise", waste, s.skewed(1.3))
    yield family("Waste, logit with 8 events", waste, s.events(8))
    yield strong_logit("Waste, logit near separation", waste, 8)
    yield misspecified("Wholesale, noise grows with size", unrelated(wholesale, s.noise_by_size))
    yield wrong_family(
        "Wholesale, overdispersed Poisson", wholesale, s.overdispersed(20, 1), family="poisson"
    )
    yield noise("Wholesale, uneven weights", s.with_weights(wholesale))
    yield misspecified("Gut, 60 parts, noise grows with a ratio", unrelated(gut, s.noise_by_ratio))
    yield family("Crohn, logit, 20 parts in 122 rows", crohn, s.binary(0.35))
    yield family("Crohn, Poisson with mean 0.5", crohn, s.poisson(0.5), family="poisson")
    yield clustered("Election, 9 unequal states", table("election", slice(2, 5), cluster="state"))
    yield clustered("Capital, 48 states", table("public_capital", slice(2, 5), cluster="state"))
    yield clustered("Diet, weights and 32 clusters", diet)
    yield family("Streams, gamma of shape 0.5", streams, s.gamma(0.5), family="gamma")
    yield noise(
        "Concrete, HC0 in 35 rows", table("concrete", mix, slice(None, None, 30)), cov_type="HC0"
    )
    yield of_shares(
        "Time use, nearly closed", s.nearly_closed(table("time_use", slice(4))), s.first_share
    )
    for model, kind in ("scalar", Design), ("matrix", misspecified):
        draw = s.composition_response(women, model, s.noise_by_ratio, s.even_noise)
        yield kind(f"Sectors, {model} model, one part's noise grows", draw)


def all_designs() -> list[Design]:
    """With those on real predictors, if CODA_REFERENCE names their folder."""
    designs = [
        *simulated(),
        *of_survival(),
        *surveys(),
        *fractional(),
        *firth(),
        *mm(),
        *compositional("scalar"),
        *compositional("matrix"),
    ]
    designs += with_intercepts()
    if folder := os.environ.get("CODA_REFERENCE"):
        designs += real(Path(folder))
    return designs
