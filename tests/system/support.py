"""What the system tests share: running miniFR, reading what it writes, and the reference cases.

MINIFR names the program (default: build/minifr) and MINIFR_MPIRUN its launcher (default: mpirun).
"""

import csv
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests" / "reference"
MINIFR = Path(os.environ.get("MINIFR", ROOT / "build" / "minifr")).resolve()
MPIRUN = os.environ.get("MINIFR_MPIRUN", "mpirun")
TIMEOUT = 120


def environment(threads=1, env=None):
    """The environment of a run. A value of None, in `env` or as `threads`, unsets the variable."""
    lines = (ROOT / "tests" / "environment.txt").read_text().splitlines()
    variables = dict(line.split("=", 1) for line in lines if line[:1].isalpha())
    variables["MINIFR_CACHE"] = MINIFR.parent / "kernel-cache"
    variables |= {**os.environ, "OMP_NUM_THREADS": threads, **(env or {})}
    return {name: str(value) for name, value in variables.items() if value is not None}


def command(*arguments, ranks=1, wrapper=()):
    """The command line of a run. One rank runs without a launcher. `wrapper` starts each."""
    launcher = [MPIRUN, "-n", ranks] if ranks > 1 else []
    return [str(word) for word in (*launcher, *wrapper, MINIFR, *arguments)]


def start(folder, *arguments, ranks=1, threads=1, env=None, wrapper=()):
    """Starts miniFR in `folder` and returns the process, for `finish`."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    return subprocess.Popen(
        command(*arguments, ranks=ranks, wrapper=wrapper),
        cwd=folder,
        env=environment(threads, env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )


def stop(process):
    """Ends a run. Only the launcher knows the ranks, so it is asked before it is killed."""
    os.killpg(process.pid, signal.SIGTERM)
    try:
        return process.communicate(timeout=5)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        return process.communicate()


def finish(process, status=0, timeout=TIMEOUT):
    """Waits for a run and asserts its exit status, unless `status` is None."""
    shown = " ".join(process.args)
    try:
        stdout, stderr = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        stdout, stderr = stop(process)
        raise AssertionError(f"{shown}\nran for over {timeout} s\n{stdout}{stderr}") from None
    assert status in (None, process.returncode), (
        f"{shown}\nexited with {process.returncode}, not {status}\n{stdout}{stderr}"
    )
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run(folder, *arguments, status=0, timeout=TIMEOUT, **options):
    """Runs miniFR in `folder`, with the options of `start` and `finish`."""
    return finish(start(folder, *arguments, **options), status, timeout)


def run_report(folder, *arguments, **options):
    """As `run`, with --report, and returns the report."""
    run(folder, *arguments, "--report", "report.json", **options)
    return read_report(Path(folder) / "report.json")


def overrides(settings):
    """The --set arguments for {"section.key": value}."""
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def read_report(path):
    return json.loads(Path(path).read_text())


def read_csv(path):
    """Returns the header, as a list, and the values, as an array of (row, column)."""
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array(rows, dtype=float).reshape(len(rows), len(header))


def read_columns(path):
    """Returns {name: column} of a CSV file."""
    header, values = read_csv(path)
    return dict(zip(header, values.T, strict=True))


def reference_cases(group="*"):
    """Names such as "periodic/ns-hex-p3", of one group or of all."""
    names = sorted(str(p.parent.relative_to(REFERENCE)) for p in REFERENCE.glob(f"{group}/*/*.ini"))
    assert names, f"no reference cases in {group}"
    return names


def reference_files(name):
    """The mesh and the config of a reference case."""
    return REFERENCE / name / "mesh.msh", REFERENCE / name / "case.ini"


def assert_csv_matches(path, expected_path, tolerance=1e-10):
    """Same header, same row count, and |got - expected| <= tolerance * max(1, |expected|)."""
    header, got = read_csv(path)
    expected_header, expected = read_csv(expected_path)
    assert header == expected_header, f"{path}: header {header}, not {expected_header}"
    assert len(got) == len(expected), f"{path}: {len(got)} rows, not {len(expected)}"
    error = np.abs(got - expected) / np.maximum(1, np.abs(expected))
    row, column = np.unravel_index(np.argmax(error), error.shape)  # a NaN counts as the largest
    assert error[row, column] <= tolerance, (
        f"{path}: {header[column]} in row {row + 1} is {got[row, column]!r}, "
        f"not {expected[row, column]!r} (error {error[row, column]:.1e})"
    )


def assert_matches_reference(folder, name, tolerance=1e-10):
    """Compares the CSV files in `folder` with all those that a reference case expects."""
    expected_paths = sorted((REFERENCE / name / "expected").glob("*.csv"))
    assert expected_paths, f"{name} is not a reference case"
    for expected in expected_paths:
        assert_csv_matches(Path(folder) / expected.name, expected, tolerance)


def check_reference(folder, name, *arguments, tolerance=1e-10, **options):
    """Runs a reference case in `folder`, compares its CSV files, and returns its report."""
    report = run_report(folder, "run", *reference_files(name), *arguments, **options)
    assert_matches_reference(folder, name, tolerance)
    return report
