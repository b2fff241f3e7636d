"""Explorers for a class: one that knows the truth, and one that asks questions."""

from .exercise import ExerciseExplorer, exercise
from .marking import mark
from .simulated import SimulationExplorer

__all__ = ["ExerciseExplorer", "SimulationExplorer", "exercise", "mark"]
