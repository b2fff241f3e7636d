"""Families, the nested models, and what follows from a fit."""
