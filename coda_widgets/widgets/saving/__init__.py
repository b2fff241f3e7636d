"""Saving, as the page and the notebook see it. The journal in state/saving does the work."""
