"""Pictures of the compositions themselves."""
