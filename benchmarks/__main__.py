"""Run `python -m benchmarks [SUITE ...]` on a quiet machine. It prints one Markdown table per suite."""

import argparse
import importlib
import os
import platform
from pathlib import Path

SUITES = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("[a-z]*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; by default all")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"no suite named {', '.join(unknown)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in chosen:
        print(f"\n### {name}\n\n| Task | PGM Lab | Peer | Ratio |\n|---|---|---|---|")
        for row in importlib.import_module(f"benchmarks.suites.{name}").run():
            ratio = "" if row.ratio is None else f"{row.ratio:,.0f}x" if row.ratio >= 20 else f"{row.ratio:.1f}x"
            print(f"| {row.task} | {row.ours} | {row.peer} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
