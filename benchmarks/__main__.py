"""Runs the sections, and prints each as a Markdown table."""

import argparse
import os
import platform
from importlib import import_module, metadata

SECTIONS = {
    "repaint": "From a drop to the repainted chart, and the first paint",
    "fits": "A cold fit with its tests",
    "mixed": "A cold fit with a random intercept, against lmerTest",
    "survival": "A cold Cox fit with its tests, against coxph and lifelines",
    "scale": "Time and memory at 5,000,000 rows, and the cache",
    "leaks": "Memory after many edits and explorers",
    "reading": "A large clean CSV, against pandas.read_csv",
    "mm": "A cold MM fit with its tests, against lmrob",
    "selection": "Finding a few parts, against glmnet on all pairs",
    "finding": "How often a search finds parts that matter, and parts that do not",
    "studies": "Each kind of study, in Python and in an explorer",
    "features": "Everything else, in cold fits of the same table",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default, all")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - SECTIONS.keys():
        parser.error(f"no section {', '.join(unknown)}")
    libraries = ("numpy", "pandas", "statsmodels", "glum", "altair", "jupyterlab")
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in libraries)
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"{machine}, Python {platform.python_version()}, {versions}")
    for name in names:
        print(f"\n## {SECTIONS[name]}\n")
        for number, cells in enumerate(import_module(f".{name}", __package__).rows()):
            print(f"| {' | '.join(cells)} |", flush=True)
            if number == 0:
                print("|---" * len(cells) + "|")


main()
