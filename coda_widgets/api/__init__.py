"""`fit` and `Result`: what users call, above the charts and exports."""
