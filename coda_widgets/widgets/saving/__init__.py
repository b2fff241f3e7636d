"""Work that leaves the screen is offered back. `Journal` does that, for a `SavingScreen`."""

from .screen import SavingScreen

__all__ = ["SavingScreen"]
