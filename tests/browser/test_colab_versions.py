"""The main round on a kernel with Colab's versions, and with its older anywidget in the page."""

import json
import os
import shutil
from pathlib import Path

import pytest

from .explorer_page import Explorer
from .lab import open_lab
from .test_other_hosts import play_the_main_round

ENVIRONMENT = os.environ.get("CODA_COLAB")


@pytest.mark.skipif(not ENVIRONMENT, reason="CODA_COLAB names no environment made by .ci/colab")
def test_the_main_round(browser, tmp_path, monkeypatch):
    environment, data = Path(ENVIRONMENT).absolute(), tmp_path / ".data"
    extension = "labextensions/anywidget"
    shutil.copytree(environment / "share/jupyter" / extension, data / extension)
    command = [f"{environment}/bin/python", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = data / "kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": command, "display_name": "Old", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    with open_lab(browser, tmp_path) as lab:
        assert lab.eval("ipywidgets.__version__").startswith("7.")
        Explorer.show(lab)
        play_the_main_round(lab.page)
        assert lab.problems == []
