"""The command line."""

from __future__ import annotations

import argparse
import math
import shlex
from pathlib import Path


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _ladder(text: str) -> list[int]:
    """Reads 1,2,3, or 1..8 for 1,2,4,8, or a mixture of them."""
    counts = set()
    for item in text.split(","):
        first, _, last = item.partition("..")
        count, end = _count(first), _count(last or first)
        if end < count:
            raise argparse.ArgumentTypeError(f"'{item}' runs backwards")
        while count < end:
            counts.add(count)
            count *= 2
        counts.add(end)
    return sorted(counts)


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")


def _launcher(text: str) -> str:
    try:
        shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if "{ranks}" not in text:
        raise argparse.ArgumentTypeError("it must contain {ranks}, as in 'srun -n {ranks}'")
    return text


def _add_ranks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ranks", type=_ladder, required=True, help="such as 1,2,3, or 1..64 for doublings"
    )


def _add_launching(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever follows -- goes to miniFR, as in: -- --backend cuda --no-overlap"
    add = parser.add_argument
    add("--threads", type=_count, help="for each rank [1]")
    add("--launcher", type=_launcher, help="with {ranks} and {threads} [mpirun -n {ranks}]")
    add("--slurm", type=Path, metavar="SCRIPT", help="write jobs after this script; run nothing")


def _add_scaling(parser: argparse.ArgumentParser, mesh_help: str) -> None:
    parser.add_argument("mesh", help=mesh_help)
    parser.add_argument("case", help="the case's .ini file")
    _add_ranks(parser)
    parser.add_argument("--steps", type=_count, default=20, help="in each run [20]")
    parser.add_argument("--repeats", type=_count, default=3, help="of each rank count [3]")
    _add_launching(parser)


def _add_predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("mesh", help="the mesh of the measured run")
    add("report", type=Path, help="the report of that run, on two ranks or more")
    _add_ranks(parser)
    add("--latency", type=_positive, required=True, metavar="MICROSECONDS", help="of a message")
    add("--bandwidth", type=_positive, required=True, metavar="GB/S", help="that one rank gets")
    add("--target", metavar="MESH", help="the mesh to predict for [the measured one]")


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Scaling and layout studies with miniFR.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument(
            "-o", "--output", type=Path, default=f"study-{name}", help="folder [%(default)s]"
        )
        if name != "merge":
            sub.add_argument("--minifr", metavar="PROGRAM", help="[$MINIFR, or the nearest one]")
        return sub

    _add_scaling(command("strong", "one mesh on more and more ranks"), "a mesh file or a box")
    _add_scaling(
        command("weak", "a mesh that grows with the ranks"),
        "a box such as box:16x16x16/rank, or files such as mesh-{ranks}.pyfrm",
    )
    merge = command("merge", "make a scaling study of reports that you already have")
    merge.add_argument("kind", choices=("strong", "weak"))
    merge.add_argument("reports", type=Path, nargs="+")
    _add_predict(command("predict", "model the efficiency on more ranks than you have"))
    layout = command("layout", "sweep layout, order, precision and ranks")
    layout.add_argument("sweep", type=Path, help="an .ini file, such as examples/layouts.ini")
    _add_launching(layout)
    return parser


def parse(arguments: list[str]) -> argparse.Namespace:
    """The options, with whatever follows -- as `minifr_options`."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _make_parser()
    options = parser.parse_args(arguments[:split])
    options.minifr_options = arguments[split + 1 :]
    if options.command in ("merge", "predict"):
        if options.minifr_options:
            parser.error(f"{options.command} runs no case, so it takes nothing after --")
    elif options.slurm and (options.launcher or options.threads):
        parser.error("with --slurm, the job script chooses the launcher and the threads")
    return options
