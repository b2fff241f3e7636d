"""Zeros among the parts: where they are, and what can stand in for them."""
