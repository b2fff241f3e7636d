"""Keeps an explorer's work: in a file, as a call, in the notebook, and across runs of its cell."""

from .kept import Kept

__all__ = ["Kept"]
