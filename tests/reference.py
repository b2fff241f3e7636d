"""Real data with R's answers, kept outside the project in the folder that CODA_REFERENCE names."""

import json
import os
from pathlib import Path

import pandas as pd
import pytest

FOLDER = Path(os.environ["CODA_REFERENCE"]) if os.environ.get("CODA_REFERENCE") else None

needs_reference = pytest.mark.skipif(FOLDER is None, reason="CODA_REFERENCE is not set")


def reference_data(name):
    return pd.read_csv(FOLDER / "data" / name)


def reference_case(name):
    return json.loads((FOLDER / "cases" / f"{name}.json").read_text())


def reference_study(name):
    return json.loads((FOLDER / "studies" / f"{name}.json").read_text())
