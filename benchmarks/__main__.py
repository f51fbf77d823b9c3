"""Runs benchmarks, each in a process of its own, and prints one Markdown table."""

import argparse
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Corpus

HEADER = "| What | ms | Peer | Peer's ms | Peak MB | Note |\n|---|--:|---|--:|--:|---|"


def main() -> int:
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    known = [name for name in modules if name != "harness" and not name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", type=Path, help=Corpus.__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    args = parser.parse_args()
    if len(args.names) == 1:
        print(f"\n### {args.names[0]}\n\n{HEADER}")
        for row in importlib.import_module(f"benchmarks.{args.names[0]}").run(Corpus(args.corpus)):
            print(row, flush=True)
        return 0
    line = [sys.executable, "-m", "benchmarks", str(args.corpus)]
    return max(subprocess.call([*line, name]) for name in args.names or known)


if __name__ == "__main__":
    sys.exit(main())
