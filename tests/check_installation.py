#!/usr/bin/env python3
"""Install a build into a scratch prefix, and use it from there. The arguments are cmake and the build folder."""
import os
import subprocess
import sys
import tempfile

# Each command, and something that it must print.
EXPECTATIONS = {
    "brisk65 --run share/doc/brisk65/samples/hello.c": "Hello from the 6502!",
    "brisk65 --run share/doc/brisk65/samples/orbit.c": "1.000",
    "brisk65-cl65 -t sim6502 -o hello share/doc/brisk65/samples/hello.c && sim65 hello": "Hello from the 6502!",
    # The machine that runs it may have an older libstdc++, and none of the build's folders.
    "! readelf --dynamic bin/brisk65 | grep -e 'libstdc++' -e PATH && readelf --dynamic bin/brisk65": "libgmp",
    "cat share/man/man1/brisk65.1": ".TP\n.B \\-\\-profile \nrun the program",
    ". share/bash-completion/completions/brisk65; _brisk65 brisk65 --rem x; echo $COMPREPLY": "--remarks",
    ". share/bash-completion/completions/brisk65; _brisk65 brisk65 ne -t; echo $COMPREPLY": "nes",
    ". share/bash-completion/completions/brisk65; _brisk65 brisk65 -Wno-for x; echo $COMPREPLY": "-Wno-format",
}


def main(cmake: str, build: str) -> int:
    failed = False
    with tempfile.TemporaryDirectory() as prefix:
        subprocess.run([cmake, "--install", build, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
        environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
        for command, expected in EXPECTATIONS.items():
            done = subprocess.run(["bash", "-c", command], cwd=prefix, env=environment, capture_output=True, text=True)
            if done.returncode != 0 or expected not in done.stdout:
                print(f"FAILED {command}\n{done.stdout}{done.stderr}")
                failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
