"""How each kind of response is fitted."""
