"""Cox's proportional hazards regression."""
