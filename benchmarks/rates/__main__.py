"""Prints the tables of error rates and of power, in Markdown. A missed target is in bold."""

import argparse

from .designs import all_designs
from .errors import COLUMNS, error_rates
from .power import TESTS, cases, power

MOST_ERRORS, LEAST_POWER = 7, 80


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def percent(share: float | None, least: float = 0, most: float = 100) -> str:
    if share is None:
        return ""
    shown = round(100 * share, 1)
    return f"{shown:.1f}" if least <= shown <= most else f"**{shown:.1f}**"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.rates")
    parser.add_argument("words", nargs="*", help="only the designs whose names have one of these")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=["errors", "power"])
    arguments = parser.parse_args()

    def chosen(designs):
        words = arguments.words or [""]
        return [each for each in designs if any(word in each.name for word in words)]

    if arguments.only != "power":
        print_head("Design", *COLUMNS)
        for design in chosen(all_designs()):
            rates, fitted = error_rates(design, arguments.runs)
            name = design.name if fitted == arguments.runs else f"{design.name} ({fitted} fits)"
            print_row(name, *(percent(rates.get(each), most=MOST_ERRORS) for each in COLUMNS))
        print()
    if arguments.only != "errors":
        print_head("Design", "Size: textbook", 'Size: "Yes"', "Shares: textbook", 'Shares: "Yes"')
        for case in chosen(cases()):
            found, cells = power(case, arguments.runs), []
            for test in TESTS:
                cells += percent(found[test]["textbook"]), percent(found[test]["ours"], LEAST_POWER)
            print_row(case.name, *cells)


main()
