"""Charts that check a fit."""
