"""miniFR's JSON reports."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError

PHASES = ("flux", "update", "boundary", "pack", "wait", "reduction")  # the loop leaves output out


@dataclass(frozen=True)
class Report:
    path: Path
    values: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        """A value by its key, or by a path of keys such as "phases.flux.mean"."""
        value: Any = self.values
        try:
            for part in key.split("."):
                value = value[part]
        except (KeyError, TypeError):
            raise InputError(f"{self.path}: the report has no '{key}'") from None
        return value

    def stage_seconds(self, key: str = "loop_seconds") -> float:
        """A time of the whole run, divided among its Runge-Kutta stages."""
        if self["rhs_evaluations"] == 0:
            raise InputError(f"{self.path}: the run took no steps")
        return float(self[key] / self["rhs_evaluations"])

    def phase_seconds(self) -> dict[str, float]:
        """A stage on the average rank, by phase. With "other" they add up to the whole stage."""
        seconds = {name: self.stage_seconds(f"phases.{name}.mean") for name in PHASES}
        return {**seconds, "other": max(0.0, self.stage_seconds() - sum(seconds.values()))}


def read_report(path: Path) -> Report:
    try:
        values = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: not a JSON report: {error}") from None
    if not isinstance(values, dict) or values.get("schema") != 1:
        raise InputError(f"{path}: not a miniFR report of schema 1")
    return Report(path, values)


def find_difference(reports: list[Report], keys: Iterable[str]) -> str | None:
    """Describes the first of the keys on which the reports differ."""
    first = reports[0]
    for key in keys:
        for other in reports[1:]:
            if other[key] != first[key]:
                return f"{key} is {first[key]} in {first.path} but {other[key]} in {other.path}"
    return None


def describe_mesh(mesh: str) -> str:
    return mesh if mesh.startswith("box:") else Path(mesh).name


def describe_case(report: Report) -> str:
    keys = ("system", "precision", "backend", "layout")
    words = [describe_mesh(report["mesh"]), f"p = {report['order']}"]
    return ", ".join(words + [report[key] for key in keys])
