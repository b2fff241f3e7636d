"""How often Table 1 says that the groups' centres differ, when they do not and when they do.

python -m benchmarks.rates.centres [runs]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from coda_widgets.inference.centres import GroupMeans

NOISES: dict[str, Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = {
    "normal": lambda random, shape: random.normal(size=shape),
    "skewed": lambda random, shape: random.exponential(size=shape) - 1,
    "heavy": lambda random, shape: random.standard_t(3, size=shape) / 3**0.5,
}


@dataclass(frozen=True)
class Design:
    """`noise` is that of the coordinates, so that no log-ratio cancels its skew."""

    sizes: tuple[int, ...]
    spreads: tuple[float, ...]
    parts: int
    noise: str = "normal"
    own_directions: bool = False  # each group varies mostly along a coordinate of its own
    weighted: bool = False
    clusters: str = ""  # "nested" in the groups or "crossed" with them, of about five rows

    def __str__(self) -> str:
        sizes = (
            self.sizes if len(self.sizes) < 5 else f"{len(self.sizes)} groups of {self.sizes[0]}"
        )
        words = [f"{self.parts} parts", f"rows {sizes}", f"spreads {self.spreads[:4]}", self.noise]
        flags = {
            "own directions": self.own_directions,
            "weights": self.weighted,
            f"{self.clusters} clusters": self.clusters,
        }
        return ", ".join(words + [name for name, on in flags.items() if on])

    def p_values(self, random: np.random.Generator, shift: float = 0) -> tuple[float, float]:
        """`shift` moves the first group's first coordinate."""
        groups = np.repeat(np.arange(len(self.sizes)), self.sizes)
        rows, width = len(groups), self.parts - 1
        values, clusters = NOISES[self.noise](random, (rows, width)), None
        if self.clusters:
            clusters = random.integers(rows // 5, size=rows)
            if self.clusters == "nested":
                clusters = np.cumsum((random.random(rows) < 0.2) | (np.diff(groups, prepend=0) > 0))
            values += NOISES[self.noise](random, (rows + 1, width))[clusters]
        values *= np.array(self.spreads)[groups, None]
        if self.own_directions:
            values *= np.where(np.arange(width) == groups[:, None], 2, 0.3)
        values[groups == 0, 0] += shift
        weights = random.lognormal(size=rows) if self.weighted else np.ones(rows)
        test = GroupMeans.of(values, groups, weights, np.ones(rows), clusters).test()
        assert test is not None
        return test.p_value, test.p_robust


DESIGNS = [
    Design((30, 30), (1, 1), 4),
    Design((10, 100), (3, 1), 4),
    Design((10, 100), (1, 3), 4),
    Design((15, 100), (1, 1), 5, own_directions=True),
    Design((3, 50), (3, 1), 2),
    Design((3, 3), (1, 1), 5),
    Design((5, 50), (3, 1), 2, "skewed"),
    Design((10, 100), (3, 1), 2, "skewed"),
    Design((10, 100), (3, 1), 4, "skewed"),
    Design((30, 300), (3, 1), 4, "skewed"),
    Design((30, 300), (3, 1), 10, "skewed"),
    Design((100, 400), (3, 1), 10, "skewed"),
    Design((6, 60), (3, 1), 6, "skewed", own_directions=True),
    Design((4, 6, 8), (2, 1, 0.5), 4, "skewed"),
    Design((10, 20, 80), (3, 2, 1), 5, "skewed"),
    Design((10, 20, 80), (3, 2, 1), 5, "heavy"),
    Design((10,) * 12, (1, 3) * 6, 4, "skewed"),
    Design((4,) * 12, (1, 3) * 6, 2, "skewed"),
    Design((12, 30), (2, 1), 40),
    Design((12, 30), (2, 1), 40, "skewed"),
    Design((12, 60), (1, 1), 20, own_directions=True),
    Design((30, 100), (3, 1), 4, "skewed", weighted=True),
    Design((300, 300), (1, 1), 4, weighted=True),
    Design((50, 150), (3, 1), 4, "skewed", clusters="nested"),
    Design((50, 150), (3, 1), 4, "skewed", clusters="crossed"),
    Design((200, 200), (1, 1), 4, weighted=True, clusters="crossed"),
]
# A design, and how far its first group is moved.
SHIFTED = [(DESIGNS[0], 0.9), (DESIGNS[1], 4), (DESIGNS[14], 4.5), (DESIGNS[18], 3.5)]


def rates(design: Design, runs: int, shift: float = 0) -> tuple[float, float]:
    """The share of runs with p < 0.05, and of those whose answer is "Yes"."""
    random = np.random.default_rng(0)
    small = np.array([design.p_values(random, shift) for _ in range(runs)]) < 0.05
    return float(small[:, 0].mean()), float(small.all(axis=1).mean())


def main(runs: int) -> None:
    print(f"{'p < 0.05':>8} {'Yes':>6}  design")
    for design, shift in [*((each, 0.0) for each in DESIGNS), *SHIFTED]:
        moved = f"; moved by {shift}" if shift else ""
        print("{:8.1%} {:6.1%}  ".format(*rates(design, runs, shift)) + f"{design}{moved}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
