#!/usr/bin/env python3
"""Makes a Kattis problem package (legacy format) for the base 8-puzzle problem.

The data is `tilejudge gen --suite`, both validators are tilejudge, and the submissions are the
right and faulty solutions in testdata/. The package holds a copy of the binary, so build it on a
system like the judge's.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, TILEJUDGE, build, require, tilejudge

PROGRAMS = ROOT / "testdata/programs"
CONFIG = "name: Eight Puzzle\nvalidation: custom\n"
STATEMENT = r"""\problemname{Eight Puzzle}

A $3 \times 3$ board holds the tiles 1 to 8 and a blank, \texttt{x}. A move swaps the blank with a
tile beside, above or below it. How few moves turn the board into \texttt{1 2 3 4 5 6 7 8 x}?

\section*{Input}
One line with the nine cells in row order, separated by spaces.

\section*{Output}
The fewest moves, or $-1$ if there is no way.
"""
CHECK_OUTPUT = 'exec "$(dirname "$0")/tilejudge" compare --protocol kattis "$@"'
# tilejudge reads more spellings than a contestant has to, so the exact form is checked first.
CHECK_INPUT = """\
input=$(head -c 100 | tr '\\000' '?'; echo .)
line=$(printf %s "$input" | head -n 1)
[ "$input" = "$line
." ] || exit 43
echo "$line" | grep -Eqx '([1-8x] ){8}[1-8x]' || exit 43
echo "$line" | "$(dirname "$0")/tilejudge" solve >/dev/null || exit 43
exit 42"""


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_validator(folder: Path, script: str) -> None:
    write(folder / "run", f"#!/bin/sh\n{script}\n").chmod(0o755)
    write(folder / "build", '#!/bin/sh\ncd "$(dirname "$0")" && chmod +x run tilejudge\n').chmod(
        0o755
    )
    shutil.copy(TILEJUDGE, folder / "tilejudge")


def as_one_file(source: Path) -> str:
    def included(match: re.Match[str]) -> str:
        return as_one_file(source.parent / match[1])

    return re.sub(r'#include "(.+)"\n', included, source.read_text())


def make_package(package: Path, seed: int) -> None:
    require(not package.exists(), f"{package} exists already")
    require(re.fullmatch("[a-z0-9]+", package.name) is not None, "a name is a-z and 0-9 only")
    write(package / "problem.yaml", CONFIG)
    write(package / "problem_statement/problem.en.tex", STATEMENT)
    with tempfile.TemporaryDirectory() as suite:
        tilejudge("gen", "--suite", suite, "--seed", seed).run()
        for case in Path(suite).iterdir():
            group = "sample" if case.stem.endswith("depth-6") else "secret"
            write(package / "data" / group / case.name, case.read_text())
    write_validator(package / "input_validators/tilejudge", CHECK_INPUT)
    write_validator(package / "output_validators/tilejudge", CHECK_OUTPUT)
    for kind, folder in (("right", "accepted"), ("wrong", "wrong_answer")):
        # A case holds one board, on which no-reset.c is right.
        for source in set((PROGRAMS / kind).glob("*.c")) - {PROGRAMS / "wrong/no-reset.c"}:
            write(package / "submissions" / folder / source.name, as_one_file(source))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, such as eightpuzzle")
    parser.add_argument("--seed", type=int, default=1, help="the suite's seed (1)")
    args = parser.parse_args()
    build()
    make_package(args.folder, args.seed)


if __name__ == "__main__":
    main()
