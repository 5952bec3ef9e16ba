#!/usr/bin/env python3
"""Makes the README's picture of a class report, from the programs in testdata/. Needs Chromium."""

import os
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, TILEJUDGE, Command, Word, build, require, tilejudge

PICTURE = ROOT / "docs/class-report.png"
PROGRAMS = ROOT / "testdata/programs"
CLASS = [
    "right/astar.c",
    "right/bfs.c",
    "wrong/closed-when-pushed.c",
    "wrong/depth-cap.c",
    "wrong/missing-move.c",
]


def main() -> None:
    require(shutil.which("chromium") is not None, "chromium is on the PATH")
    build()
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        tilejudge("gen", "--suite", "cases", "--seed", 1).run()
        grade: list[Word] = [TILEJUDGE, "grade", "cases", "--report", "class.html"]
        for program in CLASS:
            grade += ["--solution", PROGRAMS / program]
        Command(grade, codes=(1,)).run()
        browser: list[Word] = ["chromium", "--headless", "--hide-scrollbars"]
        browser += ["--disable-background-networking", "--user-data-dir=profile"]
        # Chromium's own sandbox does not start under root.
        if os.geteuid() == 0:
            browser.append("--no-sandbox")
        browser += ["--window-size=940,680", f"--screenshot={PICTURE}"]
        Command([*browser, Path("class.html").resolve().as_uri()]).run()
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
