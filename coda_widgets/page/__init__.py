"""How anything reaches a notebook page: the bundle, blocks and intents. It knows no analysis."""
