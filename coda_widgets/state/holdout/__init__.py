"""Rows set aside from exploring, and the record of who has looked at which."""
