"""The partition builder."""

from .widget import SBPBuilder

__all__ = ["SBPBuilder"]
