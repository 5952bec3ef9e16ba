#!/usr/bin/env python3
"""The benchmark: checks the answers, then prints ratios measured side by side.

It needs 6 GB under target/ and a few minutes. docs/performance.md explains the figures.
"""

import argparse
import csv
import filecmp
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from harness import BASELINES, ROOT, TILEJUDGE, Command, Word, build, require, side_by_side, tilejudge

BOARDS = 20_000_000
SHUFFLED: list[Word] = ["--seed", 1, "--unsolvable-share", 0.5]
# Builds each source in $1 into the folder $3, and checks it on the cases in $2, two at a time.
SHELL_LOOP = """ls "$1"/*.cpp | xargs -P 2 -I SOURCE sh -ec '
    program=$2/$(basename "$0" .cpp)
    c++ -O2 -std=gnu++17 -o "$program" "$0"
    for case in "$1"/*.in; do "$program" < "$case" | cmp - "${case%.in}.ans"; done
' SOURCE "$2" "$3"
"""


def report(work: str, figure: float, target: str, detail: str) -> None:
    """One row of a Markdown table. `target` is such as "≤ 2.5", or empty."""
    sign, _, bound = target.partition(" ")
    met = not target or (figure <= float(bound) if sign == "≤" else figure >= float(bound))
    shown = f"{figure:,.0f}" if figure >= 100 else f"{figure:.2f}"
    print(f"| {work} | {shown} | {target}{'' if met else ' MISSED'} | {detail} |", flush=True)


def ratio(work: str, ours: float, theirs: float, target: str) -> None:
    report(work, ours / theirs, target, f"{ours * 1000:,.1f} ms / {theirs * 1000:,.1f} ms")


class Bench:
    def __init__(self, folder: Path, table: Path | None, goal: str) -> None:
        self.folder = folder
        self.table = table
        self.goal = goal

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def gen(self, name: str, count: int, *flags: Word) -> Path:
        return tilejudge("gen", "--count", count, *flags).save(self.folder / name)

    def check(self, command: Command, right: Path) -> Command:
        same = filecmp.cmp(command.save(self.folder / "checked"), right, shallow=False)
        filecmp.clear_cache()
        require(same, f"the answers of {command}")
        return command

    @cached_property
    def spaced(self) -> Path:
        return self.gen("spaced", BOARDS, *SHUFFLED)

    @cached_property
    def answers(self) -> Path:
        return Command([BASELINES, "counts"], self.spaced).save(self.folder / "answers")

    def respelled(self, name: str, problem: str) -> Path:
        form = self.write("form.toml", f"version = 1\n[input]\n{problem}")
        return self.gen(name, BOARDS, *SHUFFLED, "--problem", form)

    def with_commas(self) -> Path:
        path, table = self.folder / "commas", bytes.maketrans(b" x", b",0")
        with self.spaced.open("rb") as source, path.open("wb") as sink:
            while block := source.read(1 << 20):
                sink.write(block.translate(table).replace(b"\n", b"\r\n"))
        return path

    def as_table(self) -> Path:
        path = self.folder / "table.csv"
        with self.spaced.open() as boards, self.answers.open() as answers, path.open("w") as sink:
            sink.write("id,board,expected\n")
            rows = enumerate(zip(boards, answers, strict=True))
            sink.writelines(f"{nth},{board[:-1]},{answer}" for nth, (board, answer) in rows)
        return path

    def solve(self) -> None:
        forms = [
            ("Commas, `0` and CRLF", self.with_commas(), "≤ 2"),
            ("Unspaced", self.respelled("unspaced", 'layout = "unspaced"'), "≤ 2"),
            ("Grids", self.respelled("grids", 'layout = "grid"\nempty-line-before = true'), "≤ 10"),
            ("A CSV column (`id,board,expected`)", self.as_table(), "≤ 10"),
        ]
        files = [self.spaced, *(path for _, path, _ in forms)]
        solves = [self.check(tilejudge("solve", path), self.answers) for path in files]
        os.sync()
        wc, spaced, *others = side_by_side([Command(["wc", "-l", self.spaced]), *solves], 15)
        ratio("`solve`, 20 million spaced boards / `wc -l`", spaced, wc, "≤ 2.5")
        for (name, path, target), seconds in zip(forms, others, strict=True):
            ratio(f"{name} / spaced", seconds, spaced, target)
            path.unlink()
        theirs, ours = side_by_side([Command([BASELINES, "counts"], self.spaced), solves[0]], 1)
        ratio("A `pathfinding` table / `solve`", theirs, ours, "")

    def against_true(self, work: str, board: str, answer: int, target: str) -> None:
        one = self.check(
            tilejudge("solve", self.write("one", board)), self.write("n", f"{answer}\n")
        )
        ours, true = side_by_side([one.repeated(100), Command(["/bin/true"]).repeated(100)], 9)
        ratio(f"{work} / `/bin/true`", ours / 100, true / 100, target)

    def start(self) -> None:
        self.against_true("One 31-move board", "8 6 7 2 5 4 3 x 1\n", 31, "≤ 8")

    def bfs(self) -> None:
        few, many = self.gen("few", 60, "--seed", 2), self.gen("many", 60_000, "--seed", 2)
        right = Command([BASELINES, "counts"], many).save(self.folder / "right")
        textbook = Command([BASELINES, "textbook"], few)
        self.check(textbook, tilejudge("solve", few).save(self.folder / "ours"))
        bfs = [self.check(tilejudge("solve", many, "--engine=bfs", "-j", j), right) for j in (1, 2)]
        slow, one, two = side_by_side([textbook, *bfs], 5)
        rates = f"{60_000 / one:,.0f} / {60 / slow:.0f} boards a second"
        report(
            "`--engine bfs`, one thread / textbook BFS, speed", 1000 * slow / one, "≥ 500", rates
        )
        ratio("`--engine bfs`, one thread / two", one, two, "≥ 1.7")

    def memory(self) -> None:
        huge = self.gen("huge", 10 * BOARDS, *SHUFFLED)
        for name, path in (("20", self.spaced), ("200", huge)):
            peak = tilejudge("solve", path).peak_mib()
            report(f"`solve`, peak MiB at {name} million boards", peak, "≤ 64", "")
        huge.unlink()

    def compare(self) -> None:
        compare = tilejudge("compare", self.spaced, self.answers)
        ours, solve = side_by_side([compare, tilejudge("solve", self.spaced)], 15)
        ratio("`compare`, 20 million boards / `solve`", ours, solve, "≤ 3")
        report("`compare`, peak MiB", compare.peak_mib(), "≤ 64", "")

    def moves(self) -> None:
        boards = self.gen("solvable", 3_000_000, "--seed", 3)
        commands = [
            Command([BASELINES, "paths"], boards),
            tilejudge("solve", boards, "--answer=moves"),
        ]
        for command in commands:
            tilejudge(
                "compare", boards, command.save(self.folder / "paths"), "--answer=moves"
            ).run()
        theirs, ours = side_by_side(commands, 3)
        ratio(
            "A `pathfinding` table with parent links / `solve --answer moves`", theirs, ours, "≥ 10"
        )

    def cases(self, count: int, *flags: Word) -> Path:
        boards, folder = self.gen("boards", count, *flags), self.folder / f"cases{count}"
        answers = Command([BASELINES, "counts"], boards).save(self.folder / "right")
        folder.mkdir()
        for kind, lines in (("in", boards), ("ans", answers)):
            for nth, line in enumerate(lines.read_text().splitlines(keepends=True)):
                (folder / f"{nth}.{kind}").write_text(line)
        os.sync()
        return folder

    def audit(self) -> None:
        cases = self.cases(100_000, *SHUFFLED)
        cat = Command(["find", cases, "-type", "f", "-exec", "cat", "{}", "+"])
        ours, theirs = side_by_side([tilejudge("grade", cases), cat], 3)
        ratio("`grade`, 100,000 cases / `find -exec cat`", ours, theirs, "≤ 3")

    @cached_property
    def tiny(self) -> Path:
        """A right solution that starts at once, and is done at once on a shallow board."""
        source = ROOT / "testdata/programs/right/ida.c"
        Command(["cc", "-O2", "-o", self.folder / "tiny", source]).run()
        return self.folder / "tiny"

    def runner(self) -> None:
        cases = self.cases(1000, "--seed", 4, "--depth", "0..12")
        bare = Command([self.tiny], cases / "0.in").repeated(1000)
        grades = [tilejudge("grade", cases, "-j", jobs, "--", self.tiny) for jobs in (1, 2)]
        solutions = [
            tilejudge("grade", cases, "-j", 1, "--sandbox", sandbox, "--solution", self.tiny)
            for sandbox in ("off", "on")
        ]
        loop, one, two, off, on = side_by_side([bare, *grades, *solutions], 15)
        ratio("`grade`, 1,000 tiny runs, one job / a bare spawn loop", one, loop, "≤ 1.3")
        ratio("The same as a `--solution`, in a folder of its own", off, loop, "≤ 1.3")
        ratio("The same with `--sandbox on`", on, loop, "≤ 1.3")
        ratio("`grade`, one job / two", one, two, "≥ 1.6")

    def stress(self) -> None:
        form = self.write("shallow.toml", "version = 1\n[boards]\nmax-depth = 12\n")
        bare = Command([self.tiny], self.gen("one", 1, "--seed", 5, "--depth", 9)).repeated(1000)
        flags: list[Word] = ["--seed", 5, "--save", self.folder, "-j", 1, "--", self.tiny]
        runs = [tilejudge("stress", *flags), tilejudge("stress", "--problem", form, *flags)]
        loop, every_depth, shallow = side_by_side([bare, *runs], 7)
        ratio("A bare spawn loop / `stress`, 1,000 rounds, one job", loop, every_depth, "≥ 0.55")
        ratio("The same with shallow boards only, as the loop has", loop, shallow, "≥ 0.55")

    def cpp_class(self) -> None:
        cases, people = self.cases(10, "--seed", 7, "--depth", "0..12"), self.folder / "cpp"
        source = (ROOT / "testdata/programs/right/map.cpp").read_text()
        people.mkdir()
        for nth in range(40):
            text = f"#include <bits/stdc++.h>\nint person = {nth};\n{source}"
            (people / f"{nth}.cpp").write_text(text)
        loop = Command(["sh", "-c", SHELL_LOOP, "sh", people, cases, self.folder])
        grade = tilejudge("grade", cases, "--class", people, "-j", 2)
        ours, theirs = side_by_side([grade, loop], 1)
        ratio("`--class` of 40 with `bits/stdc++.h` / a two-job shell loop", ours, theirs, "≤ 0.6")

    def large_class(self) -> None:
        cases = self.cases(12, "--seed", 7, "--depth", "0..12")
        scratch, commands = self.folder / "scratch", []
        scratch.mkdir()
        for count in (50, 500):
            download = self.folder / f"{count}.zip"
            with zipfile.ZipFile(download, "w") as archive:
                for nth in range(count):
                    for name in ("right/ida.c", "puzzle.h"):
                        archive.write(ROOT / "testdata/programs" / name, f"person{nth}/{name}")
            grade: list[Word] = [TILEJUDGE, "grade", cases, "--class", download]
            commands.append(Command(["env", f"TMPDIR={scratch}", *grade]))
        few, many = side_by_side(commands, 1)
        ratio("`--class` of 500 / of 50", many, few, "≤ 11")
        few, many = (command.peak_kib_in(scratch) for command in commands)
        report("Their peak scratch space", many / few, "≤ 1.5", f"{many:,.0f} KiB / {few:,.0f} KiB")

    def generate(self) -> None:
        gen = tilejudge("gen", "--count", BOARDS, *SHUFFLED)
        ours, solve = side_by_side([gen, tilejudge("solve", self.spaced)], 15)
        ratio("`gen`, 20 million boards / `solve`", ours, solve, "≤ 5")

    def large(self) -> None:
        board = self.gen("easy", 1, "--seed", 6, "--size", "4x4", "--depth", 20).read_text()
        self.against_true("One 4x4 board of 20 moves", board, 20, "≤ 20")
        if not self.table:
            return
        with self.table.open(encoding="utf-8-sig", newline="") as source:
            lengths = [row["optimal"] for row in csv.DictReader(source)]
        solve = tilejudge("solve", self.table, "--goal", self.goal, "--stats")
        self.check(solve, self.write("right", "".join(f"{length}\n" for length in lengths)))
        ours, wc = side_by_side([solve, Command(["wc", "-l", self.spaced])], 5)
        ratio(f"`solve` on `{self.table.name}` / `wc -l` on 20 million boards", ours, wc, "≤ 32")
        for nodes, times in re.findall(r"ida: ([\d,]+) nodes, (.*)", solve.run()):
            report("Nodes a board", int(nodes.replace(",", "")) / len(lengths), "≤ 620000", times)


PARTS: dict[str, Callable[[Bench], None]] = {
    "solve": Bench.solve,
    "start": Bench.start,
    "bfs": Bench.bfs,
    "memory": Bench.memory,
    "compare": Bench.compare,
    "moves": Bench.moves,
    "audit": Bench.audit,
    "runner": Bench.runner,
    "stress": Bench.stress,
    "cpp-class": Bench.cpp_class,
    "large-class": Bench.large_class,
    "gen": Bench.generate,
    "large": Bench.large,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="some parts")
    parser.add_argument("table", nargs="?", type=Path, help="large boards: a CSV of board,optimal")
    parser.add_argument("--goal", default="blank-first", help="the table's goal (blank-first)")
    args = parser.parse_args()
    build()
    folder = Path(tempfile.mkdtemp(prefix="bench-", dir=ROOT / "target"))
    try:
        bench = Bench(folder, args.table, args.goal)
        print("| Work | Figure | Target | Measured |\n|---|--:|---|---|")
        for part in args.only:
            PARTS[part](bench)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
