"""The saved file, and the journal by which work that leaves the screen is offered back."""
