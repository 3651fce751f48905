#!/usr/bin/env python3
"""Run the golden tests: compare what the compiler prints with the text recorded beside each input.

A .c or .ir file is a test if it has comment lines such as `// run: --passes=licm --emit=ir`.
If it has a main, each pass must keep its meaning, unless a comment says that it "depends on addresses".
docs/testing.md has the details.
"""
import argparse
import difflib
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUN_LINE = re.compile(r"^(?://|;) run:(.*)$", re.MULTILINE)
MAIN = re.compile(r"^(?:define .*@|int )main\(", re.MULTILINE)
UNCHECKED = re.compile(r"^.*the meaning is not checked.*\n", re.MULTILINE)  # As when main calls assembly.
SECONDS = 60


def commands_of(path: Path) -> list[list[str]]:
    return [shlex.split(line) for line in RUN_LINE.findall(path.read_text(errors="replace"))]


def transcript_of(path: Path, arguments: list[str], compiler: Path) -> str:
    """Everything that one command prints, and its exit status unless that is zero."""
    checks = ["--verify"]
    text = path.read_text(errors="replace")
    if MAIN.search(text) and "depends on addresses" not in text and "--interpret" not in arguments:
        checks.append("--check-meaning")
    done = subprocess.run(
        [str(compiler), "-t", "sim6502", *checks, *arguments, path.name], cwd=path.parent,
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=SECONDS)
    if done.returncode < 0 or "internal error" in done.stderr:
        raise RuntimeError(done.stderr or f"the compiler died of signal {-done.returncode}")
    status = f"exit status {done.returncode}\n" if done.returncode else ""
    return UNCHECKED.sub("", done.stderr) + done.stdout + status


def output_of(path: Path, compiler: Path) -> str:
    commands = commands_of(path)
    if len(commands) == 1:
        return transcript_of(path, commands[0], compiler)
    return "\n".join(f"=== {shlex.join(command)}\n{transcript_of(path, command, compiler)}"
                     for command in commands)


def passes(path: Path, compiler: Path, update: bool) -> bool:
    """A fault in the compiler is never recorded as an expectation."""
    try:
        actual = output_of(path, compiler)
    except (RuntimeError, subprocess.TimeoutExpired) as fault:
        print(f"{path}: {fault}")
        return False
    record = path.with_suffix(".expected")
    if update:
        record.write_text(actual)
    expected = record.read_text() if record.exists() else ""
    sys.stdout.writelines(difflib.unified_diff(
        expected.splitlines(keepends=True), actual.splitlines(keepends=True), str(record), "now"))
    return record.exists() and actual == expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "tests/golden"],
                        help="inputs, or folders of them")
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/brisk65")
    parser.add_argument("--update", action="store_true", help="rewrite the expectations")
    options = parser.parse_args()

    files = [file for path in options.paths for file in sorted(path.rglob("*")) or [path]]
    tests = [file for file in files if file.suffix in (".c", ".ir") and commands_of(file)]
    failed = [test for test in tests
              if not passes(test, options.compiler.resolve(), options.update)]
    for test in failed:
        print(f"FAILED {test}")
    print(f"{len(tests) - len(failed)} of {len(tests)} golden tests pass")
    return 1 if failed or not tests else 0


if __name__ == "__main__":
    sys.exit(main())
