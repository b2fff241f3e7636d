"""Firefox and WebKit through Selenium. They can reach no host but 127.0.0.1."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy

from .hosts import LAPTOP


def program(*names):
    """The path of the first that is installed."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


@contextmanager
def _dead_end():
    """A proxy that refuses everything: a port of our own on which nothing listens."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{port.getsockname()[1]}"
        yield Proxy({"httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]})


@contextmanager
def _screen():
    """The name of a virtual display."""
    size = f"{LAPTOP['width']}x1000x24"
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def firefox(downloads):
    """The driver, and a function that does what the browser asks before it saves a file."""
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    environment = os.environ | {"HOME": str(downloads)}
    service = webdriver.FirefoxService(program("geckodriver"), env=environment)
    with _dead_end() as options.proxy, webdriver.Firefox(options, service) as driver:
        driver.set_window_size(LAPTOP["width"], 1000)
        yield driver, lambda: None


@contextmanager
def webkit(downloads):
    """WebKitGTK's MiniBrowser, which has no headless mode and asks where to save each file."""
    path, xdotool = program("WebKitWebDriver"), program("xdotool")
    options = webdriver.WebKitGTKOptions()
    with _screen() as display, _dead_end() as options.proxy:
        environment = os.environ | {"DISPLAY": display, "HOME": str(downloads)}
        environment |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}

        def confirm_saving():
            dialog = ["search", "--onlyvisible", "--name", "Save"]
            keys = ["windowfocus", "key", "Return"]
            subprocess.run([xdotool, *dialog, *keys], env=environment, check=False)

        service = webdriver.WebKitGTKService(path, env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            driver.set_window_size(LAPTOP["width"], 1000)
            yield driver, confirm_saving
