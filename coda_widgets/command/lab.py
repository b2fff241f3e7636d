"""Runs JupyterLab on a notebook. Its token, address and settings are left to Jupyter."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from .notebooks import Start

# Holds the JupyterLab plugin that runs the cell. Only a server started here finds it.
_SHARE = Path(__file__).parent / "share"
_NEWS = "@jupyterlab/apputils-extension:announcements"


def serve(start: Start, options: Sequence[str]) -> None:
    """Until the server is stopped."""
    # This environment comes before the user's folders, whose "python3" may lack the package.
    folders = [_SHARE, Path(sys.prefix, "share", "jupyter"), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(str(each) for each in folders if each)
    # The tabs that the user has open in their own JupyterLab are neither shown nor replaced.
    with TemporaryDirectory(prefix="coda-widgets-") as workspaces:
        server = LabApp.initialize_server(
            [
                f"--ServerApp.root_dir={start.notebook.parent}",
                "--FileContentsManager.preferred_dir=",
                f"--LabApp.default_url=/lab/tree/{quote(start.notebook.name)}",
                f"--LabApp.workspaces_dir={workspaces}",
                "--LabApp.extension_manager=readonly",
                *options,
            ]
        )
        settings = server.web_app.settings
        users_hook = settings.get("page_config_hook") or (lambda _handler, config: config)

        def tell_page(handler: object, config: dict[str, Any]) -> dict[str, Any]:
            return users_hook(handler, config) | {
                "codaWidgetsStart": json.dumps({"path": start.notebook.name, "code": start.code}),
                "disabledExtensions": [*config["disabledExtensions"], _NEWS],
            }

        settings["page_config_hook"] = tell_page
        server.start()
