"""Simulated studies from the designs of the benchmark."""

import numpy as np

from benchmarks.rates import designs

DESIGNS = {
    design.name: design
    for design in [
        *designs.simulated(),
        *designs.compositional("scalar"),
        *designs.compositional("matrix"),
    ]
}


def drawn(name, seed=0):
    return DESIGNS[name].draw(np.random.default_rng(seed))
