"""The commands of scripts/study."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from . import layout, predict, runs, scaling, slurm
from .errors import InputError, StudyError
from .options import parse
from .reports import read_report
from .runs import Run, resolve_file, resolve_mesh


def find_minifr(given: str | None) -> Path:
    """The program that the user names; else the one installed or built with this script."""
    named = given or os.environ.get("MINIFR")
    beside = Path(sys.argv[0]).absolute().parent
    nearest = [str(beside / "minifr"), str(beside.parent / "build" / "minifr"), "minifr"]
    for candidate in [named] if named else nearest:
        if found := shutil.which(candidate):
            return Path(found).resolve()
    raise InputError(f"{named or 'minifr'}: no such program; build it, or name it with --minifr")


def complete(study: list[Run], options: Namespace) -> bool:
    """Makes the runs that are missing, or writes jobs for them. True if all are now done."""
    site = slurm.read_site_script(options.slurm) if options.slurm else None
    threads = options.threads or 1
    left = runs.pending(study, None if site else threads)
    if not left:
        return True
    minifr = find_minifr(options.minifr)
    if site:
        slurm.write_jobs(site, left, minifr, options.output)
        return False
    runs.execute(left, minifr, options.launcher or runs.default_launcher(threads), threads)
    return True


def study_scaling(options: Namespace) -> None:
    grows = options.mesh.endswith("/rank") or "{ranks}" in options.mesh
    if grows and options.command == "strong":
        raise InputError(f"{options.mesh} grows with the ranks, which makes a weak study")
    if not grows and options.command == "weak":
        raise InputError(
            "a weak study needs a mesh that grows with the ranks, "
            "such as box:16x16x16/rank or mesh-{ranks}.pyfrm"
        )
    # Repeats go round the whole ladder, so that a slow spell does not fall on one rank count.
    study = [
        Run(
            folder=options.output / f"ranks-{ranks}" / f"repeat-{repeat + 1}",
            ranks=ranks,
            command="run",
            mesh=resolve_mesh(options.mesh.replace("{ranks}", str(ranks))),
            case=resolve_file(options.case),
            options=["--steps", str(options.steps), *options.minifr_options],
        )
        for repeat in range(options.repeats)
        for ranks in options.ranks
    ]
    if complete(study, options):
        scaling.merge(options.command, runs.read_results(study), options.output)


def study_merge(options: Namespace) -> None:
    scaling.merge(options.kind, [read_report(path) for path in options.reports], options.output)


def study_predict(options: Namespace) -> None:
    report = read_report(options.report)
    mesh, target = resolve_mesh(options.mesh), resolve_mesh(options.target or options.mesh)
    network = predict.Network(1e-6 * options.latency, 1e9 * options.bandwidth)
    minifr = find_minifr(options.minifr)
    rows = predict.predict(minifr, report, mesh, target, options.ranks, network)
    predict.present(rows, report, target, network, options.output)


def study_layout(options: Namespace) -> None:
    study = layout.sweep_runs(options.sweep, options.output, options.minifr_options)
    if complete(study, options):
        layout.merge(runs.read_results(study), options.output)


COMMANDS = {
    "strong": study_scaling,
    "weak": study_scaling,
    "merge": study_merge,
    "predict": study_predict,
    "layout": study_layout,
}


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    try:
        COMMANDS[options.command](options)
    except StudyError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}", file=sys.stderr)
        return InputError.status
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the study.", file=sys.stderr)
        return 130
    return 0
