"""R's answers: in tests/r/, and for real data in the outside folder that CODA_REFERENCE names."""

import json
import os
from pathlib import Path

import pandas as pd
import pytest

FOLDER = Path(os.environ["CODA_REFERENCE"]) if os.environ.get("CODA_REFERENCE") else None

needs_reference = pytest.mark.skipif(FOLDER is None, reason="CODA_REFERENCE is not set")


def r_answers(name):
    """What the script tests/r/<name>.R wrote. It needs no reference folder."""
    return json.loads((Path(__file__).parent / "r" / f"{name}.json").read_text())


def reference_data(name):
    return pd.read_csv(FOLDER / "data" / name)


def reference_case(name):
    return json.loads((FOLDER / "cases" / f"{name}.json").read_text())


def reference_study(name):
    return json.loads((FOLDER / "studies" / f"{name}.json").read_text())
