"""python -m benchmarks [NAME...]: wall seconds, CPU seconds and peak memory, as Markdown."""

import argparse
import importlib
from pathlib import Path

from benchmarks.harness import ROOT, Bench

folder = Path(__file__).parent
names = sorted(path.stem for path in folder.glob("*.py") if "\ndef run(" in path.read_text())
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"by default all: {', '.join(names)}")
parser.add_argument("--scale", type=float, default=1.0, help="multiplies the input sizes")
parser.add_argument("--work", type=Path, default=ROOT / "benchmarks" / "work")
arguments = parser.parse_args()
for name in arguments.names or names:
    print(f"\n| {name} | wall s | CPU s | peak MB |\n|---|--:|--:|--:|")
    module = importlib.import_module(f"benchmarks.{name}")
    module.run(Bench(arguments.work.resolve(), arguments.scale))
