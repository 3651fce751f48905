#!/usr/bin/env python3
"""Check that includes point one way: ir <- frontend, ir <- analysis <- transform <- backend, and driver on top."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BENEATH: dict[str, set[str]] = {
    "ir": set(),
    "frontend": {"ir"},
    "analysis": {"ir"},
    "transform": {"ir", "analysis"},
    "backend": {"ir", "analysis", "transform"},
    "driver": {"ir", "frontend", "analysis", "transform", "backend"},
}
INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*["<]([^/">]+)/([^">]+)')
GRAMMARS = {"ir": "ir_*", "frontend": "c_*"}


def main() -> int:
    faults = []
    for component, beneath in BENEATH.items():
        sources = [*(ROOT / component).rglob("*.cpp"), *(ROOT / component).rglob("*.h")]
        if component in GRAMMARS:
            sources += (ROOT / "grammar").glob(GRAMMARS[component])
        faults += [f"{source.relative_to(ROOT)} includes {folder}/{rest}" for source in sources
                   for folder, rest in INCLUDE.findall(source.read_text())
                   if (ROOT / folder).is_dir() and folder != component and folder not in beneath]
    print(*faults or ["Includes point one way."], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
