"""Firth's (1993) logit, whose penalty keeps the estimates finite and removes most of their bias."""
