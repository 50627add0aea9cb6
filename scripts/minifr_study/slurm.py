"""Slurm jobs for a study, made from the user's own job script, which launches "$@"."""

from __future__ import annotations

import math
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .runs import LOG, PARTIAL_REPORT, REPORT, Run

# The directives that each job sets for itself.
_OURS = re.compile(r"\s(--(job-name|nodes|ntasks|ntasks-per-node)[=\s]+|-[JNn]\s*)\S+")


@dataclass(frozen=True)
class SiteScript:
    shebang: str
    directives: list[str]
    body: list[str]
    ranks_per_node: int


def read_site_script(path: Path) -> SiteScript:
    shebang, *lines = path.read_text(encoding="utf-8-sig").splitlines() or [""]
    directives = [line for line in lines if line.startswith("#SBATCH")]
    body = [line for line in lines if not line.startswith("#")]
    per_node = re.search(r"--ntasks-per-node[=\s]+([1-9]\d*)", "\n".join(directives))
    if not re.match(r"#!.*\b(ba)?sh\b", shebang):
        raise InputError(f"{path}: the first line must be #!/bin/bash")
    if not per_node:
        raise InputError(f"{path}: a line such as '#SBATCH --ntasks-per-node=64' is needed")
    if not any('"$@"' in line for line in body):
        raise InputError(f'{path}: the script must launch its arguments, as in: srun "$@"')
    kept = [_OURS.sub("", line) for line in directives]
    kept = [line for line in kept if re.match(r"#SBATCH\s+-", line)]
    return SiteScript(shebang, kept, body, int(per_node[1]))


def job_text(site: SiteScript, ranks: int, runs: list[Run], minifr: Path) -> str:
    """Only numbers enter the directives, and all other text is quoted for the shell."""
    lines = [
        site.shebang,
        *site.directives,
        f"#SBATCH --job-name=minifr-{ranks}",
        f"#SBATCH --nodes={math.ceil(ranks / site.ranks_per_node)}",
        f"#SBATCH --ntasks={ranks}",
        f"#SBATCH --ntasks-per-node={min(ranks, site.ranks_per_node)}",
        "set -e",
        "",
        "launch() (",
        "\n".join(site.body).strip("\n"),
        ")",
    ]
    for run in runs:
        lines += [
            "",
            f"cd {shlex.quote(str(run.folder.resolve()))}",
            f"if [ ! -e {REPORT} ]; then",
            f"    launch {shlex.join([str(minifr), *run.arguments()])} >{LOG}",
            f"    mv {PARTIAL_REPORT} {REPORT}",
            "fi",
        ]
    return "\n".join(lines) + "\n"


def write_jobs(site: SiteScript, runs: list[Run], minifr: Path, folder: Path) -> None:
    """Writes one job for each rank count."""
    print("Submit these jobs, and give this command again when they have finished:")
    for ranks in sorted({run.ranks for run in runs}):
        path = folder / f"ranks-{ranks}.slurm"
        text = job_text(site, ranks, [run for run in runs if run.ranks == ranks], minifr)
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
        print(f"  sbatch {shlex.quote(str(path))}")
