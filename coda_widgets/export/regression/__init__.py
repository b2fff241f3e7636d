"""The exports of a regression on compositions."""
