"""Finding the few parts that matter: the zero-sum lasso, and the resampling that judges it."""
