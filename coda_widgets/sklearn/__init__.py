"""Balances and log-contrast models as scikit-learn estimators. They need the sklearn extra."""

from importlib.util import find_spec

from ..errors import install_command

if find_spec("sklearn") is None:
    raise ImportError(
        f"coda_widgets.sklearn needs the sklearn extra. Run: {install_command('scikit-learn')}"
    )

from .balances import Balances
from .log_contrast import LogContrastClassifier, LogContrastRegressor

__all__ = ["Balances", "LogContrastClassifier", "LogContrastRegressor"]
