"""Speed-up, efficiency and time by phase, measured or modelled."""

from __future__ import annotations

from pathlib import Path

from matplotlib.axes import Axes

from .figures import PHASE_COLOURS, legend_beside, new_figure, save
from .results import Row
from .scaling import TARGET_EFFICIENCY

_MODEL_COLOURS = {"work": "#0072b2", "pack": "#e69f00", "wait": "#d55e00"}


def plot_scaling(path: Path, title: str, rows: list[Row], is_model: bool = False) -> None:
    figure, (speedup, efficiency, phases) = new_figure(title, panels=3, columns=3)
    style, label = ("x--", "model") if is_model else ("o-", "measured")
    _draw_speedup(speedup, rows, style, label)
    _draw_efficiency(efficiency, rows, style)
    _draw_phases(phases, rows, _MODEL_COLOURS if is_model else PHASE_COLOURS)
    save(figure, path)


def _label_ranks(axes: Axes, positions: list[float], rows: list[Row]) -> None:
    axes.set_xticks(positions)
    axes.set_xticklabels([str(row["ranks"]) for row in rows], rotation=45 if len(rows) > 7 else 0)
    axes.minorticks_off()
    axes.set_xlabel("ranks")


def _draw_speedup(axes: Axes, rows: list[Row], style: str, label: str) -> None:
    ranks = [row["ranks"] for row in rows]
    ideal = [row["speedup"] / row["efficiency"] for row in rows]
    axes.plot(ranks, ideal, ":", color="grey", label="ideal")
    axes.plot(ranks, [row["speedup"] for row in rows], style, label=label)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter("{x:g}")
    _label_ranks(axes, ranks, rows)
    axes.set_ylabel("speed-up")
    axes.legend(frameon=False)


def _draw_efficiency(axes: Axes, rows: list[Row], style: str) -> None:
    ranks = [row["ranks"] for row in rows]
    low, middle, high = (
        [100 * row[key if key in row else "efficiency"] for row in rows]
        for key in ("efficiency_min", "efficiency", "efficiency_max")
    )
    axes.axhline(100 * TARGET_EFFICIENCY, linestyle=":", color="grey")
    axes.plot(ranks, middle, style)
    if low != high:
        axes.vlines(ranks, low, high, label="range of the repeats")
        axes.legend(frameon=False, loc="lower left")
    axes.set_xscale("log", base=2)
    _label_ranks(axes, ranks, rows)
    axes.set_ylim(0, 1.05 * max(100, *high))
    axes.set_ylabel("efficiency (%)")


def _draw_phases(axes: Axes, rows: list[Row], colours: dict[str, str]) -> None:
    """Times are per point of a rank, so that perfect scaling gives bars of one height."""
    positions = [float(number) for number in range(len(rows))]
    bottoms = [0.0] * len(rows)
    for phase, colour in colours.items():
        heights = [1e9 * row[f"{phase}_seconds"] / row["points_per_rank"] for row in rows]
        axes.bar(positions, heights, bottom=bottoms, color=colour, label=phase)
        bottoms = [bottom + height for bottom, height in zip(bottoms, heights)]
    _label_ranks(axes, positions, rows)
    axes.set_ylim(0, 1.05 * max(bottoms))
    axes.set_ylabel("ranks × ns per point and stage")
    legend_beside(axes)
