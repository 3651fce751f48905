#!/usr/bin/env python3
"""Check the README and the manual against the compiler.

In a `console` block, each line that starts with "$ " is run, and must print the lines below it. The commands
of one page share a scratch folder with a copy of samples/. An `ir` block must be accepted. Links must lead
to a file, and to the heading that they name.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def blocks(language: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=^```{language}\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)


def replayed(text: str, compiler: Path) -> str:
    """The page, with what its commands print now. Raises when one fails."""
    environment = {**os.environ, "PATH": f"{compiler.parent}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "samples", Path(folder) / "samples")

        def run(command: str) -> str:
            return subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, env=environment, text=True,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  check=True, timeout=120).stdout

        def replay(block: re.Match[str]) -> str:
            return "".join(f"$ {command}\n{run(command)}" for command in re.findall(r"(?m)^\$ (.*)$", block[0]))

        for example in blocks("ir").findall(text):
            (Path(folder) / "example.ir").write_text(example)
            run("brisk65 -O0 -S --emit=ir example.ir")
        return blocks("console").sub(replay, text)


def leads_somewhere(page: Path, link: str) -> bool:
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)$", target.read_text())
    return anchor in (re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)


def broken_links(page: Path) -> list[str]:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    return [link for link in re.findall(r"\]\((?!\w+:)([^)]+)", prose) if not leads_somewhere(page, link)]


def faults_of(page: Path, compiler: Path, update: bool) -> list[str]:
    try:
        now = replayed(page.read_text(), compiler)
    except subprocess.CalledProcessError as fault:
        return [f"`{fault.cmd[-1]}` failed:\n{fault.output}"]
    if update:
        page.write_text(now)
    changes = difflib.unified_diff(page.read_text().splitlines(), now.splitlines(), "shown", "now", lineterm="")
    return [*changes, *(f"there is no {target}" for target in broken_links(page))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path,
                        default=[ROOT / "README.md", *sorted(ROOT.glob("samples/**/*.md")),
                                 *sorted(ROOT.glob("docs/*.md"))])
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    parser.add_argument("--update", action="store_true", help="rewrite the output that the pages show")
    options = parser.parse_args()
    failed = False
    for page in options.pages:
        if faults := faults_of(page, options.compiler.resolve(), options.update):
            print(f"FAILED {page}", *faults, sep="\n")
            failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
