"""Checks of a fit, and descriptions of its data. What no partition changes is computed once."""
