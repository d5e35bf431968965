"""`make bench`, or `make bench PARTS="peers pages"` for some of it."""

import importlib
import sys

USUAL = ["peers", "tables", "functions", "pages", "files", "classroom"]

for part in sys.argv[1:] or USUAL:
    name, _, argument = part.partition("=")
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"tests.benchmarks.{name}").run(
        *([float(argument)] if argument else [])
    )
