"""Vega-Lite as SVG or PNG, drawn by vl-convert in a process of its own.

Its JavaScript engine aborts the whole process when it is refused memory, as under `ulimit -v`.
"""

import atexit
import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from threading import Lock
from typing import IO, Any, cast

from ..errors import CodaError
from ..text import xml_text

# It ends when its input does. It imports nothing of ours, and so starts quickly.
_PROGRAM = """
import pickle, sys, vl_convert
while sys.stdin.buffer.peek():
    function, spec, options = pickle.load(sys.stdin.buffer)
    try:
        answer = getattr(vl_convert, function)(spec, allowed_base_urls=[], **options)
    except ValueError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""
_INSTEAD = "Save the chart as SVG or PNG from its menu on the page, or export the report as HTML."

_lock = Lock()
# By the process that started it, since a forked one must not share the pipes.
_workers: dict[int, subprocess.Popen[bytes]] = {}


def svg_of(spec: dict[str, Any]) -> bytes:
    return _converted("vegalite_to_svg", spec).encode()


def png_of(spec: dict[str, Any], scale: float) -> bytes:
    return _converted("vegalite_to_png", spec, scale=scale)


def _converted(function: str, spec: dict[str, Any], **options: float) -> Any:
    if find_spec("vl_convert") is None:
        raise CodaError(f"Drawing a chart into a file needs vl-convert-python. {_INSTEAD}")
    request = pickle.dumps((function, json.dumps(_drawable(spec)), options))
    with _lock:
        try:
            answer = _exchange(request)
        except BaseException as error:
            _stop()  # or its late answer would be taken for the next chart
            if not isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                raise
            raise CodaError(
                "The program that draws charts into files stopped, as it does under a limit on "
                f"virtual memory (ulimit -v). {_INSTEAD}"
            ) from error
    if isinstance(answer, ValueError):
        raise answer
    return answer


def _exchange(request: bytes) -> Any:
    worker = _workers.get(os.getpid())
    if worker is None or worker.poll() is not None:  # interrupting a kernel ends its children
        _stop()
        worker = _workers[os.getpid()] = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    requests, answers = cast(tuple[IO[bytes], IO[bytes]], (worker.stdin, worker.stdout))
    requests.write(request)
    requests.flush()
    return pickle.load(answers)


@atexit.register
def _stop() -> None:
    if worker := _workers.pop(os.getpid(), None):
        with suppress(OSError), worker:
            worker.kill()


def _drawable(node: Any) -> Any:
    """Either kind of picture is made as SVG first, and so is XML."""
    if isinstance(node, dict):
        return {name: _drawable(value) for name, value in node.items()}
    if isinstance(node, list):
        return list(map(_drawable, node))
    return xml_text(node) if isinstance(node, str) else node
