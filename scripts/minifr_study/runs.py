"""Runs of miniFR, each in a folder of its own, so that a study can be resumed."""

from __future__ import annotations

import hashlib
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError, StudyError
from .reports import Report, read_report

# miniFR writes to the first name, which becomes the second once the run has succeeded.
PARTIAL_REPORT = "report.partial"
REPORT = "report.json"
LOG = "log.txt"


@dataclass(frozen=True)
class Run:
    folder: Path
    ranks: int
    command: str  # "run" or "bench"
    mesh: str
    case: Path
    options: list[str]

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    def arguments(self) -> list[str]:
        return [self.command, self.mesh, str(self.case), *self.options, "--report", PARTIAL_REPORT]


def resolve_file(name: str, base: Path = Path()) -> Path:
    """The absolute path of an input, since each run has its own working folder."""
    path = (base / Path(name).expanduser()).resolve()
    if not path.is_file():
        raise InputError(f"{base / name}: no such file")
    return path


def resolve_mesh(name: str, base: Path = Path()) -> str:
    return name if name.startswith("box:") else str(resolve_file(name, base))


def pending(runs: list[Run], threads: int | None) -> list[Run]:
    """Prepares the runs' folders, and returns the runs that have no report yet."""
    for run in runs:
        _claim_folder(run, threads)
    left = [run for run in runs if not run.report.exists()]
    if len(left) < len(runs):
        print(f"{len(runs) - len(left)} of {len(runs)} runs are already done.")
    return left


def _claim_folder(run: Run, threads: int | None) -> None:
    """Records what the folder is for, and refuses one that holds the result of something else."""
    wanted = {
        "mesh": run.mesh,
        "case file": hashlib.sha256(run.case.read_bytes()).hexdigest(),
        "options": [run.command, *run.options],
        "threads": threads,
    }
    path = run.folder / "request.json"
    if run.report.exists() and path.exists():
        found = json.loads(path.read_text())
        changed = [key for key in wanted if found.get(key) != wanted[key]]
        if changed:
            raise InputError(
                f"{run.folder} holds a run that differs in its {' and '.join(changed)}; "
                "choose another folder with --output, or delete this one"
            )
    else:
        run.folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(wanted, indent=2) + "\n")


def default_launcher(threads: int) -> str:
    # Open MPI binds each of one or two ranks to a single core, however many threads it has.
    return "mpirun -n {ranks}" + (" --bind-to none" if threads > 1 else "")


def execute(runs: list[Run], minifr: Path, launcher: str, threads: int) -> None:
    for number, run in enumerate(runs, start=1):
        print(f"[{number}/{len(runs)}] {run.folder}", flush=True)
        words = [
            word.replace("{ranks}", str(run.ranks)).replace("{threads}", str(threads))
            for word in shlex.split(launcher)
        ]
        # Set behind the launcher, which need not pass our environment on to other nodes.
        words += ["env", f"OMP_NUM_THREADS={threads}", str(minifr), *run.arguments()]
        with open(run.folder / LOG, "w") as log:
            print(shlex.join(words), file=log, flush=True)
            status = subprocess.call(words, cwd=run.folder, stdin=subprocess.DEVNULL, stdout=log)
        if status != 0:
            print(f"See {run.folder / LOG}. The same command resumes the study.", file=sys.stderr)
            kind = InputError if status == InputError.status else StudyError
            raise kind(f"the run on {run.ranks} ranks ended with status {status}")
        (run.folder / PARTIAL_REPORT).replace(run.report)


def read_results(runs: list[Run]) -> list[Report]:
    """The runs' reports, of which `bench` gives one for each layout."""
    reports = []
    for run in runs:
        whole = read_report(run.report)
        found = (
            [Report(run.report, r) for r in whole["runs"]] if run.command == "bench" else [whole]
        )
        if found[0]["ranks"] != run.ranks:
            raise InputError(
                f"{run.report} is of {found[0]['ranks']} ranks, not {run.ranks}; "
                "use a launcher of the MPI that miniFR was built with, in a new folder"
            )
        reports += found
    return reports
