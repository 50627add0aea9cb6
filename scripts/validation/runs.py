"""Running miniFR and reading what it writes."""

import csv
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]

Array = NDArray[np.float64]

# Runs miniFR in a folder with the given arguments, and raises if it fails.
Runner = Callable[[Path, Sequence[str]], object]


class ValidationError(Exception):
    """A fault that the user can put right; its text says how."""


def command_runner(command: Sequence[str]) -> Runner:
    def run(folder: Path, arguments: Sequence[str]) -> None:
        words = [*command, *arguments]
        status = subprocess.run(words, cwd=folder, check=False).returncode
        if status:
            raise ValidationError(f"{' '.join(words)} exited with {status} in {folder}")

    return run


def overrides(settings: Mapping[str, object]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def make_unused_folder(folder: Path) -> None:
    """CSV files are appended to, and a long run's results should not go by accident."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise ValidationError(
            f"{folder} is not empty; remove it, name another --folder, or use --plot-only"
        )


def read_columns(path: Path) -> dict[str, Array]:
    with path.open(newline="") as file:
        lines = list(csv.reader(file))
    if len(lines) < 2:
        raise ValidationError(f"{path} has no rows")
    return dict(zip(lines[0], np.array(lines[1:], dtype=float).T, strict=True))
