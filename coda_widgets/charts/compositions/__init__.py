"""Charts of a fit with a composition as response."""
