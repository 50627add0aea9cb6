"""A sweep over layout, order, precision and ranks: `minifr bench` for each of the last three."""

from __future__ import annotations

import configparser
import itertools
import shlex
from pathlib import Path

from .errors import InputError
from .reports import Report, describe_mesh, find_difference
from .results import Row, can_plot, print_table, write_csv
from .runs import Run, resolve_file, resolve_mesh

KERNELS = ("flux", "update")

_REQUIRED_KEYS = ("mesh", "case", "layouts", "orders")
_DEFAULTS = {"precisions": "double", "ranks": "1", "options": ""}


def read_sweep(path: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), source=str(path))
    except (configparser.Error, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from None
    if parser.sections() != ["sweep"]:
        raise InputError(f"{path}: the file must have the one section [sweep]")

    sweep = {**_DEFAULTS, **parser["sweep"]}
    known = (*_REQUIRED_KEYS, *_DEFAULTS)
    for key in sweep:
        if key not in known:
            raise InputError(f"{path}: unknown key '{key}'; the keys are {', '.join(known)}")
    for key in known:
        if key != "options" and not _items(sweep.get(key, "")):
            raise InputError(f"{path}: [sweep] needs a value for '{key}'")
    for key in ("orders", "ranks"):
        if not all(item.isdecimal() and int(item) > 0 for item in _items(sweep[key])):
            raise InputError(f"{path}: '{key}' takes whole numbers from 1 up, not '{sweep[key]}'")
    if not set(_items(sweep["precisions"])) <= {"double", "single"}:
        raise InputError(f"{path}: 'precisions' takes double and single")
    return sweep


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(text.lower().replace(",", " ").split()))


def sweep_runs(path: Path, folder: Path, extra_options: list[str]) -> list[Run]:
    sweep = read_sweep(path)
    mesh, case = resolve_mesh(sweep["mesh"], path.parent), resolve_file(sweep["case"], path.parent)
    try:
        options = [*shlex.split(sweep["options"]), *extra_options]
    except ValueError as error:
        raise InputError(f"{path}: 'options': {error}") from None
    options += ["--layouts", ",".join(_items(sweep["layouts"]))]

    runs = []
    axes = (_items(sweep[key]) for key in ("precisions", "ranks", "orders"))
    for precision, ranks, order in itertools.product(*axes):
        settings = ["--set", f"solver.order={order}", "--set", f"backend.precision={precision}"]
        name = f"p{order}-{precision}-ranks-{ranks}"
        runs.append(Run(folder / name, int(ranks), "bench", mesh, case, options + settings))
    return runs


def layout_row(run: Report) -> Row:
    keys = ("order", "precision", "ranks", "threads", "layout", "rank", "tie")
    row = {key: run[key] for key in (*keys, "median_ns_per_point", "spread")}
    for phase, seconds in run.phase_seconds().items():
        row[f"{phase}_ns_per_point"] = 1e9 * seconds / run["points"]
    for kernel in KERNELS:
        seconds, size, flops = (run[f"kernels.{kernel}.{k}"] for k in ("seconds", "bytes", "flops"))
        row[f"{kernel}_flops_per_byte"] = flops / size
        row[f"{kernel}_flops_per_second"] = flops / seconds
        row[f"{kernel}_bytes_per_second"] = size / seconds
    for key in ("bandwidth_bytes_per_second", "peak_flops_per_second"):
        row[key] = run[f"machine.{key}"]
    return {**row, **{key: run[key] for key in ("padded_elements", "footprint_bytes", "checksum")}}


def merge(runs: list[Report], folder: Path) -> None:
    if difference := find_difference(runs, ("version", "backend", "ordering", "threads")):
        raise InputError(f"these runs do not make one study: {difference}")

    rows = [layout_row(run) for run in runs]
    title = f"{describe_mesh(runs[0]['mesh'])}, {runs[0]['system']}, {runs[0]['backend']}"
    formats = {"order": "d", "precision": "", "ranks": "d", "layout": ""}
    fastest = [row for row in rows if row["rank"] == 1]
    print_table(f"Fastest layouts: {title}", fastest, {**formats, "median_ns_per_point": ".4g"})

    write_csv(folder / "layouts.csv", rows)
    if can_plot():
        from .layout_plots import plot_layouts

        plot_layouts(folder, title, rows)
