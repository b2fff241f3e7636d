"""Simulated data, questions and the example notebooks. Nothing here needs a browser."""
