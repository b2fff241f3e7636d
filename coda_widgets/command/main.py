"""The command's arguments."""

import argparse
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ..errors import CodaError, install_command
from ..version import __version__


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coda-widgets",
        description="Open the explorer in JupyterLab. Its work is saved beside the file, and "
        "resumed the next time. No file is overwritten.",
        epilog="Other options go to JupyterLab. Join any value with =, as in --browser=firefox.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "file",
        nargs="?",
        help="a table (CSV, Excel, SPSS, Stata and more), or 'examples' for the tour in a copy of "
        "the example notebooks; without it, the explorer asks for an upload",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, help="by default, the first free one from 8888")
    parser.add_argument("--version", action="version", version=__version__)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    given, for_jupyter = parser.parse_known_args(arguments)
    if stray := [each for each in for_jupyter if not each.startswith("--")]:
        parser.error(
            f"cannot use {stray[0]!r}. Give one file, in quotes if its name has spaces, and "
            "after ./ if it starts with a dash."
        )
    if given.no_browser:
        for_jupyter.append("--no-browser")
    if given.port is not None:
        for_jupyter.append(f"--port={given.port}")
    if find_spec("jupyterlab") is None:
        parser.exit(1, f"This needs JupyterLab. Run: {install_command('jupyterlab')}\n")

    from . import lab, notebooks  # slow to import

    try:
        if given.file == "examples":
            start = notebooks.for_tour(Path.cwd())
        elif given.file is None:
            start = notebooks.for_upload(Path.cwd())
        else:
            start = notebooks.for_file(Path(given.file).expanduser().absolute())
    except CodaError as error:
        parser.exit(1, f"{error}\n")
    lab.serve(start, for_jupyter)
