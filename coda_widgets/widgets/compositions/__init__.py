"""The explorer for models with a composition as response."""

from .explorer import CompositionsExplorer, explore_compositions

__all__ = ["CompositionsExplorer", "explore_compositions"]
