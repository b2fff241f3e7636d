import numpy as np
import pandas as pd
import pytest
from scipy.spatial import ConvexHull

import coda_widgets as cw
from benchmarks.rates.optimum import coverage
from tests.models.simulated import simulated

PARTS = ["a", "b", "c"]
BASIS = np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])
SURFACES = {
    "slope": lambda x, y: x - 0.5 * y,
    "bowl": lambda x, y: (x - 0.2) ** 2 + 2 * (y + 0.1) ** 2,
    "saddle": lambda x, y: x**2 - y**2 + 0.1 * y,
}


def as_day(points):
    amounts = np.exp(points @ BASIS)
    return pd.DataFrame(1440 * amounts / amounts.sum(axis=1, keepdims=True), columns=PARTS)


def days(surface, rows=200, noise=0.1):
    """Simulated and skewed, with their coordinates."""
    random = np.random.default_rng(1)
    points = np.column_stack([random.normal(0, 0.5, rows), random.gamma(4, 0.2, rows) - 0.8])
    response = SURFACES[surface](*points.T) + random.normal(0, noise, rows)
    return as_day(points).assign(w=response), points


def grid_within(points, count, step):
    """The grid points that, in every direction, do not pass the mean of the `count` last rows."""
    axis = np.arange(-1.6, 1.6, step)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    for angle in np.random.default_rng(0).permutation(np.linspace(0, 2 * np.pi, 360)):
        direction = [np.cos(angle), np.sin(angle)]
        grid = grid[grid @ direction <= np.sort(points @ direction)[-count:].mean()]
    return grid


@pytest.mark.parametrize("goal", ["min", "max"])
@pytest.mark.parametrize("surface", SURFACES)
def test_the_optimum_is_that_of_a_grid_search(surface, goal):
    data, points = days(surface)
    result = cw.fit(data, PARTS, "w", curved=surface != "slope")
    found, sign = result.optimum(goal), 1 if goal == "min" else -1
    grid = grid_within(points, count=10, step=0.01)
    predicted = result.predict(as_day(grid))["estimate"].to_numpy()
    winner = np.argmin(sign * predicted)
    assert 0 <= sign * (predicted[winner] - found.estimate) + 1e-4 < 0.02
    assert np.linalg.norm(np.log(found.best) @ BASIS.T - grid[winner]) < 0.06
    assert found.best.sum() == pytest.approx(1440)
    assert found.estimate == pytest.approx(result.predict(found.best)["estimate"].item())
    assert found.at_edge == ((surface, goal) != ("bowl", "min"))


@pytest.mark.parametrize("surface", ["slope", "bowl"])
def test_the_regions_ranges_are_those_of_a_grid_search(surface):
    data, points = days(surface, noise=0.7)
    found = cw.fit(data, PARTS, "w", curved=surface != "slope").optimum()
    # The region can end in a sliver along the edge, which a square grid would miss.
    angles = np.linspace(0, 2 * np.pi, 720)
    last_rows = np.argsort(points @ [np.cos(angles), np.sin(angles)], axis=0)[-10:]
    grid = np.vstack([grid_within(points, count=10, step=0.02), points[last_rows].mean(axis=0)])
    as_good = as_day(grid)[found.is_as_good(as_day(grid))]
    np.testing.assert_allclose(found.ranges["low"], as_good.min(), rtol=0.04)
    np.testing.assert_allclose(found.ranges["high"], as_good.max(), rtol=0.04)
    hull = ConvexHull(points).equations
    assert (np.log(found.region).to_numpy() @ BASIS.T @ hull[:, :2].T + hull[:, 2] < 0).all()


def test_without_curves_it_is_the_mean_of_the_best_rows():
    data = simulated("abcde", "poisson")
    result = cw.fit(data, list("abcde"), "w", family="poisson")
    best_rows = result.predict()["estimate"].nlargest(30).index
    found = result.optimum("max", share=0.1)
    np.testing.assert_allclose(np.log(found.best), np.log(data.loc[best_rows, [*"abcde"]]).mean())
    ratio = result.what_if(amounts=found.best).loc[found.gain.name]
    assert found.gain["estimate"] == pytest.approx(ratio["estimate"])
    assert found.gain["ci_low"] < ratio["ci_low"]


def test_frequencies_count_as_repeated_rows():
    data = days("slope", 60)[0].assign(times=np.arange(60) % 3 + 1)
    weighted = cw.fit(data, PARTS, "w", frequencies="times").optimum()
    repeated = cw.fit(data.loc[data.index.repeat(data["times"])], PARTS, "w").optimum()
    np.testing.assert_allclose(weighted.best, repeated.best, rtol=1e-6)


def test_a_groups_optimum_lies_among_its_own_rows():
    data, points = days("slope")
    data["group"] = np.where(points[:, 0] > 0, "high", "low")
    best = cw.fit(data, PARTS, "w", by="group").at("high").optimum().best
    assert best["a"] > best["b"]


def test_a_steady_part_is_not_lifted_past_its_range():
    random = np.random.default_rng(0)
    steady, split = random.normal(480, 0.2, 200), random.beta(1, 1, 200)
    data = pd.DataFrame({"a": steady, "b": (1440 - steady) * split})
    data = data.assign(c=1440 - data["a"] - data["b"], w=steady + random.normal(size=200))
    found = cw.fit(data, PARTS, "w").optimum("max")
    assert found.region["a"].max() <= steady.max() + 1e-5


def test_noise_points_to_no_better_composition():
    data = days("slope")[0].assign(w=np.random.default_rng(5).normal(size=200))
    assert "The start is itself as good" in repr(cw.fit(data, PARTS, "w").optimum())


def test_the_region_holds_the_true_optimum():
    assert coverage("gaussian, peak", runs=16)["region"] >= 14 / 16


@pytest.mark.parametrize(
    ("arguments", "words"), [({"goal": "best"}, "'min' or 'max'"), ({"share": 5}, "between 0")]
)
def test_bad_arguments_are_refused(arguments, words):
    with pytest.raises(cw.CodaError, match=words):
        cw.fit(days("slope")[0], PARTS, "w").optimum(**arguments)
