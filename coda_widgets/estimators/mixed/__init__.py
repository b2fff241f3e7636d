"""Models with a random intercept for each group of rows."""
