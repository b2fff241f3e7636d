"""Starts Chromium and notebook servers, cut off from the network and from the user's settings."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, expect

ROOT = Path(__file__).parents[2]
TIMEOUT_MS = 24_000
LAPTOP = {"width": 1366, "height": 768}

_OUTSIDE = re.compile(r"^(https?|wss?)://(?!127\.0\.0\.1[:/])")
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}

expect.set_options(timeout=TIMEOUT_MS / 3)


def launch_chromium(playwright):
    """The Chromium on PATH or Playwright's own, fetched if need be. None if neither can be had."""
    names = [os.environ.get("CODA_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
    try:
        return playwright.chromium.launch(executable_path=path, args=_CHROMIUM_FLAGS)
    except Error as error:
        print(error, file=sys.stderr)
        return None


def offline_page(browser, **options):
    """A page, and the list that collects its script errors and its requests to other hosts."""
    context = browser.new_context(
        viewport=LAPTOP, permissions=["clipboard-read", "clipboard-write"], **options
    )
    context.set_default_timeout(TIMEOUT_MS)
    problems = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(_OUTSIDE, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: problems.append(f"page error: {error.stack or error}"))
    return page, problems


def private_environment(folder):
    for name, values in _SETTINGS.items():
        path = folder / ".config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    return os.environ | {
        "PYTHONPATH": str(ROOT),
        "JUPYTER_CONFIG_DIR": str(folder / ".config"),
        "JUPYTER_DATA_DIR": str(folder / ".data"),
        "JUPYTER_RUNTIME_DIR": str(folder / ".runtime"),
        "IPYTHONDIR": str(folder / ".ipython"),
        "XDG_CONFIG_HOME": str(folder / ".config"),
        "XDG_STATE_HOME": str(folder / ".state"),
        "MARIMO_SKIP_UPDATE_CHECK": "1",
    }


@contextmanager
def serve(folder, module, *arguments):
    """Runs `python -m module arguments --port=…` in `folder`, and yields its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = folder / f".{module}.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", module, *arguments, f"--port={port}"],
            cwd=folder,
            env=private_environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 2 * TIMEOUT_MS / 1000
        while not _listening(port):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def serve_jupyter(folder, module, token):
    """JupyterLab (`jupyterlab`) or Notebook 7 (`notebook`), with the app exposed to scripts."""
    return serve(
        folder,
        module,
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        "--ServerApp.port_retries=0",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--IdentityProvider.token={token}",
    )


def write_notebook(path, *sources):
    import nbformat

    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
