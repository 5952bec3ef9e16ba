"""`solve` on the ways in which files are written, each against the clean file."""

import os
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness import Command, Word, require, side_by_side, tilejudge

from .common import BOARDS, Bench, ratio, report

ROUNDS = 31


@dataclass(frozen=True)
class Form:
    name: str
    target: str
    # A board's text, from its number, its cells as the clean file has them, and its answer.
    spell: Callable[[int, str, str], str]
    header: str = ""


def as_grid(board: str) -> str:
    return f"{board[:5]}\n{board[6:11]}\n{board[12:]}\n"


def as_json(board: str) -> str:
    rows = as_grid(board).replace("x", "0").replace(" ", ", ").splitlines()
    return f"[[{'], ['.join(rows)}]]"


ENDINGS = random.Random(1)
FORMS = [
    Form(
        "Commas, `0` and CRLF",
        "≤ 2",
        lambda _, board, __: board.replace(" ", ",").replace("x", "0") + "\r\n",
    ),
    Form("Unspaced", "≤ 2", lambda _, board, __: board.replace(" ", "") + "\n"),
    Form("Grids", "≤ 2", lambda _, board, __: "\n" + as_grid(board)),
    Form(
        "A random half of the lines end in a space",
        "≤ 6",
        lambda _, board, __: board + (" \n" if ENDINGS.random() < 0.5 else "\n"),
    ),
    Form("Each line ends in `# case N`", "≤ 6", lambda nth, board, _: f"{board} # case {nth}\n"),
    Form(
        "A CSV column (`id,board,expected`)",
        "≤ 4",
        lambda nth, board, answer: f"{nth},{board},{answer}\n",
        header="id,board,expected\n",
    ),
    Form(
        "JSON Lines (`id`, `board` as nested lists, `moves`)",
        "≤ 15",
        lambda nth, board, answer: (
            f'{{"id": {nth}, "board": {as_json(board)}, "moves": {answer}}}\n'
        ),
    ),
]


def clean_rows(bench: Bench) -> Iterator[tuple[int, str, str]]:
    with bench.spaced.open() as boards, bench.answers.open() as answers:
        for nth, (board, answer) in enumerate(zip(boards, answers, strict=True), 1):
            yield nth, board[:-1], answer[:-1]


def sequential_share(words: list[Word]) -> float:
    """The percentage of one job's time that is spent where workers would have to take turns."""
    shares = []
    for _ in range(5):
        stats = tilejudge(*words, "-j", 1, "--stats").run()
        sequential, total = re.findall(r"(?:sequential:|boards in) ([\d.]+) s", stats)
        shares.append(100 * float(sequential) / float(total))
    return sorted(shares)[2]


def measure(bench: Bench, name: str, words: list[Word], target: str) -> None:
    """Three rows for one command. With no target, it is not compared with the clean file."""
    os.sync()
    commands = [tilejudge(*words, "-j", jobs) for jobs in (1, 2)]
    # Two processes share nothing, so they show what the machine's second core is worth just now.
    both_at_once = Command(["sh", "-c", '"$@" & "$@"; wait $!', "sh", *commands[0].words])
    commands += [both_at_once, tilejudge("solve", bench.spaced, "-j", 2)]
    one, two, both, clean = side_by_side(commands, ROUNDS)
    if target:
        ratio(f"{name} / the clean file", two, clean, target)
    report(f"{name}: one job / two", one / two, "≥ 1.7", f"two processes: {2 * one / both:.2f}")
    report(f"{name}: sequential %", sequential_share(words), "≤ 10", "")


def clean(bench: Bench) -> None:
    solve = bench.check(tilejudge("solve", bench.spaced), bench.answers)
    os.sync()
    wc, ours = side_by_side([Command(["wc", "-l", bench.spaced]), solve], ROUNDS)
    ratio("The clean file, 20 million boards / `wc -l`", ours, wc, "≤ 2")
    bench.against_earlier("The clean file", solve, 3 * ROUNDS, "≤ 1")
    measure(bench, "The clean file", ["solve", bench.spaced], "")


def spellings(bench: Bench) -> None:
    path = bench.folder / "form"
    for form in FORMS:
        with path.open("w", newline="") as sink:
            sink.write(form.header)
            sink.writelines(form.spell(*row) for row in clean_rows(bench))
        bench.check(tilejudge("solve", path), bench.answers)
        measure(bench, form.name, ["solve", path], form.target)
    path.unlink()


def paired(bench: Bench) -> None:
    """Each of the clean file's boards with a shuffled goal of its own, and the same answer."""
    path, chance = bench.folder / "paired", random.Random(1)
    # Renaming the tiles of a board and of its goal alike changes no distance.
    renamings = [
        str.maketrans("12345678", "".join(chance.sample("12345678", 8))) for _ in range(9973)
    ]
    with path.open("w") as sink:
        for nth, board, _ in clean_rows(bench):
            text = f"{board}\n1 2 3 4 5 6 7 8 x\n"
            sink.write(text.translate(renamings[nth % len(renamings)]))
    bench.check(tilejudge("solve", path, "--goal", "paired"), bench.answers)
    # For the timing, goals have their blank anywhere, so all nine tables are needed.
    bench.gen("paired", 2 * BOARDS, "--seed", 8, "--unsolvable-share", 0.5)
    measure(bench, "`--goal paired`", ["solve", path, "--goal", "paired"], "≤ 10")
    path.unlink()


def outputs(bench: Bench) -> None:
    for name in ("csv", "jsonl"):
        words: list[Word] = ["solve", bench.spaced, "--format", name]
        rows = tilejudge(*words).save(bench.folder / "rows")
        bench.check(tilejudge("solve", rows), bench.answers)
        rows.unlink()
        measure(bench, f"`--format {name}` out", words, "≤ 8")


def shallow(bench: Bench) -> None:
    count = 300_000
    boards = bench.gen("shallow", count, "--seed", 9, "--size", "4x4", "--depth", "5..20")
    answers = tilejudge("solve", boards).save(bench.folder / "checked").read_text().split()
    require(len(answers) == count and all(5 <= int(moves) <= 20 for moves in answers), "depths")
    measure(bench, "4x4 boards of 5 to 20 moves", ["solve", boards], "")
