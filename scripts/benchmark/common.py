"""Input files shared by the benchmark's parts, and functions that print its table of results."""

import filecmp
import os
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness import BASELINES, ROOT, TILEJUDGE, Command, Word, require, side_by_side, tilejudge

BOARDS = 20_000_000
SHUFFLED: list[Word] = ["--seed", 1, "--unsolvable-share", 0.5]


def report(work: str, figure: float, target: str, detail: str) -> None:
    """Prints one row of the Markdown table. `target` is a bound such as "≤ 2.5", or is empty."""
    sign, _, bound = target.partition(" ")
    met = not target or (figure <= float(bound) if sign == "≤" else figure >= float(bound))
    shown = f"{figure:,.0f}" if figure >= 100 else f"{figure:.2f}"
    print(f"| {work} | {shown} | {target}{'' if met else ' MISSED'} | {detail} |", flush=True)


def ratio(work: str, ours: float, theirs: float, target: str) -> None:
    report(work, ours / theirs, target, f"{ours * 1000:,.1f} ms / {theirs * 1000:,.1f} ms")


@dataclass
class Bench:
    folder: Path
    # CSV files of large boards, each with its goal.
    tables: list[tuple[Path, str]]
    # The path of an earlier build of tilejudge to compare with, if any.
    earlier: Path | None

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

    @cached_property
    def tiny(self) -> Path:
        """A correct solution that takes almost no time to start or to solve a shallow board."""
        source = ROOT / "testdata/programs/right/ida.c"
        Command(["cc", "-O2", "-o", self.folder / "tiny", source]).run()
        return self.folder / "tiny"

    def cases(self, count: int, *flags: Word) -> Path:
        boards, folder = self.gen("boards", count, *flags), self.folder / f"cases{count}"
        answers = Command([BASELINES, "counts"], boards).save(self.folder / "right")
        folder.mkdir()
        for kind, lines in (("in", boards), ("ans", answers)):
            for nth, line in enumerate(lines.read_text().splitlines(keepends=True)):
                (folder / f"{nth}.{kind}").write_text(line)
        os.sync()
        return folder

    def against_earlier(
        self, work: str, command: Command, rounds: int, target: str, repeats: int = 1
    ) -> None:
        """Times a tilejudge command against the `--earlier` build, if given, and prints a row."""
        if self.earlier:
            # A file that the linker has just written takes about 10% longer to start than its copy.
            # So both builds are run from copies, as they are after an install.
            builds = {"this-build": TILEJUDGE, "earlier-build": self.earlier}
            copies = [shutil.copy(build, self.folder / name) for name, build in builds.items()]
            both = [replace(command, words=[copy, *command.words[1:]]) for copy in copies]
            ours, theirs = side_by_side([each.repeated(repeats) for each in both], rounds)
            ratio(f"{work} / the earlier build", ours / repeats, theirs / repeats, target)
