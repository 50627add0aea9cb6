"""Strong and weak scaling, from the reports of one case on several rank counts."""

from __future__ import annotations

from pathlib import Path

from .errors import InputError, StudyError
from .reports import Report, describe_case, find_difference
from .results import Row, can_plot, print_table, write_csv

TARGET_EFFICIENCY = 0.8
WEAK_SIZE_TOLERANCE = 0.1  # unstructured meshes cannot be made to an exact size

_SAME_IN_ANY_STUDY = (
    *("version", "backend", "layout", "ordering", "overlap", "threads"),
    *("precision", "system", "order", "case_hash"),
)
_SAME_IN_STRONG_STUDY = ("elements", "points", "mesh_uuid", "steps")


def check_comparable(kind: str, reports: list[Report]) -> None:
    keys = _SAME_IN_ANY_STUDY + (_SAME_IN_STRONG_STUDY if kind == "strong" else ())
    if difference := find_difference(reports, keys):
        raise InputError(f"these runs do not make one {kind} study: {difference}")

    if kind == "weak":
        _check_equal_loads(reports)
    elif difference := find_difference(reports, ["checksum"]):
        raise StudyError(f"the runs reached different solutions: {difference}")


def _check_equal_loads(reports: list[Report]) -> None:
    small, large = min(reports, key=_points_per_rank), max(reports, key=_points_per_rank)
    if _points_per_rank(large) > (1 + WEAK_SIZE_TOLERANCE) * _points_per_rank(small):
        raise InputError(
            f"these runs do not make one weak study: a rank has {_points_per_rank(small):.0f} "
            f"points in {small.path} but {_points_per_rank(large):.0f} in {large.path}"
        )


def _points_per_rank(report: Report) -> float:
    return float(report["points"] / report["ranks"])


def _cost(report: Report) -> float:
    """Rank-seconds per point and stage, which perfect scaling of either kind keeps constant."""
    return report.stage_seconds() / _points_per_rank(report)


def scaling_rows(reports: list[Report]) -> list[Row]:
    """A row for each rank count, from its median run, relative to the smallest count."""
    counts = sorted({report["ranks"] for report in reports})
    repeats = [sorted((r for r in reports if r["ranks"] == n), key=_cost) for n in counts]
    medians = [runs[(len(runs) - 1) // 2] for runs in repeats]
    base = medians[0]
    return [
        {
            "ranks": run["ranks"],
            "threads": run["threads"],
            "points": run["points"],
            "points_per_rank": _points_per_rank(run),
            "repeats": len(runs),
            "stage_seconds": run.stage_seconds(),
            "ns_per_point": run["ns_per_point"],
            "speedup": _cost(base) / _cost(run) * run["ranks"] / base["ranks"],
            "efficiency": _cost(base) / _cost(run),
            "efficiency_min": _cost(base) / _cost(runs[-1]),
            "efficiency_max": _cost(base) / _cost(runs[0]),
            **{f"{name}_seconds": time for name, time in run.phase_seconds().items()},
            "halo_bytes": run["halo_bytes.max"],
            "peak_rss_bytes": run["peak_rss_bytes.max"],
            "checksum": run["checksum"],
        }
        for run, runs in zip(medians, repeats)
    ]


def at_target_efficiency(rows: list[Row], key: str) -> float | None:
    """The value of a column where efficiency first falls below the target, on a log scale."""
    for before, after in zip(rows, rows[1:]):
        if before["efficiency"] >= TARGET_EFFICIENCY > after["efficiency"]:
            drop = before["efficiency"] - after["efficiency"]
            share = (before["efficiency"] - TARGET_EFFICIENCY) / drop
            return float(before[key] * (after[key] / before[key]) ** share)
    return None


def verdict(kind: str, rows: list[Row]) -> str:
    key, unit = ("points_per_rank", "points per rank") if kind == "strong" else ("ranks", "ranks")
    target = f"{TARGET_EFFICIENCY:.0%}"
    if rows[0]["efficiency"] < TARGET_EFFICIENCY:
        return f"Efficiency is already below {target} at {rows[0][key]:,.0f} {unit}."
    if value := at_target_efficiency(rows, key):
        digits = 1 if value < 10 else 0
        return f"Efficiency falls to {target} at about {value:,.{digits}f} {unit}."
    return f"Efficiency stays above {target} as far as {rows[-1][key]:,.0f} {unit}."


def merge(kind: str, reports: list[Report], folder: Path) -> None:
    check_comparable(kind, reports)
    rows = scaling_rows(reports)
    title = f"{kind.capitalize()} scaling: {describe_case(reports[0])}"
    formats = {"ranks": "d", "points_per_rank": ",.0f", "ns_per_point": ".4g"}
    print_table(title, rows, {**formats, "speedup": ".2f", "efficiency": ".1%"})
    if kind == "strong":
        print(f"All {len(reports)} runs have the checksum {reports[0]['checksum']}.")
    print(verdict(kind, rows))

    write_csv(folder / f"{kind}.csv", rows)
    if can_plot():
        from .scaling_plots import plot_scaling

        plot_scaling(folder / f"{kind}.png", f"{title}\n{verdict(kind, rows)}", rows)
