"""Verdicts, scenarios and the summary of a fit with a composition as response."""
