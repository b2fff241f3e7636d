"""How often a verdict or an interval is wrong, and how often a real effect is found."""
