"""Altair charts: a result in, a chart and its rows out."""
