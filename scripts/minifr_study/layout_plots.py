"""Time against K, a bar for each kernel, and a roofline."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from .figures import PHASE_COLOURS, legend_beside, new_figure, save
from .layout import KERNELS
from .results import Row


def plot_layouts(folder: Path, title: str, rows: list[Row]) -> None:
    plots = (
        ("time-against-k", "Time against K", _draw_time_against_k, False),
        ("kernels", "Time by kernel", _draw_kernels, True),
        ("roofline", "Roofline, a mark for each layout", _draw_roofline, False),
    )
    for name, heading, draw, by_order in plots:
        panels: dict[str, list[Row]] = {}
        for row in rows:
            panels.setdefault(_panel_title(row, by_order), []).append(row)
        columns = len(_distinct(rows, "order")) if by_order else 2
        figure, all_axes = new_figure(f"{heading}: {title}", len(panels), columns)
        for axes, (panel_title, panel_rows) in zip(all_axes, panels.items()):
            axes.set_title(panel_title, fontsize="medium")
            draw(axes, panel_rows)
        legend_beside(all_axes[min(columns, len(panels)) - 1])
        save(figure, folder / f"{name}.png")


def _panel_title(row: Row, by_order: bool) -> str:
    order = f"p = {row['order']}, " if by_order else ""
    return f"{order}{row['precision']}, {row['ranks']} rank{'s' if row['ranks'] > 1 else ''}"


def _distinct(rows: list[Row], key: str) -> list[Any]:
    return list(dict.fromkeys(row[key] for row in rows))


def _interleave(layout: str) -> int:
    """The K of aosoa:K, of which aos is the first; 0 for a layout outside that family."""
    name, *sizes = layout.split(":")
    return 1 if name == "aos" else int(sizes[0]) if len(sizes) == 1 else 0


def _draw_time_against_k(axes: Axes, rows: list[Row]) -> None:
    """A line through the aosoa:K family, and lone marks for the other layouts to its right."""
    layouts = _distinct(rows, "layout")
    family = sorted(filter(_interleave, layouts), key=_interleave)
    others = [layout for layout in layouts if layout not in family]
    for number, order in enumerate(_distinct(rows, "order")):
        time = {row["layout"]: row["median_ns_per_point"] for row in rows if row["order"] == order}
        colour = f"C{number}"
        axes.plot(family, [time[name] for name in family], "o-", color=colour, label=f"p = {order}")
        axes.plot(others, [time[name] for name in others], "s", color=colour)
    axes.set_xticks(range(len(layouts)))
    axes.set_xticklabels(family + others, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_ylim(0, 1.1 * max(row["median_ns_per_point"] for row in rows))
    axes.set_ylabel("ns per point and stage")


def _draw_kernels(axes: Axes, rows: list[Row]) -> None:
    rows = sorted(rows, key=lambda row: row["median_ns_per_point"], reverse=True)
    layouts = [row["layout"] for row in rows]
    lefts = [0.0] * len(rows)
    for phase, colour in PHASE_COLOURS.items():
        widths = [row[f"{phase}_ns_per_point"] for row in rows]
        axes.barh(layouts, widths, left=lefts, color=colour, label=phase)
        lefts = [left + width for left, width in zip(lefts, widths)]
    axes.set_xlim(0, 1.05 * max(lefts))
    axes.set_xlabel("ns per point and stage")


def _draw_roofline(axes: Axes, rows: list[Row]) -> None:
    bandwidth = max(row["bandwidth_bytes_per_second"] for row in rows) / 1e9
    peak = max(row["peak_flops_per_second"] for row in rows) / 1e9
    ridge = peak / bandwidth
    spanned = [ridge, *(row[f"{kernel}_flops_per_byte"] for row in rows for kernel in KERNELS)]
    left, right = min(spanned) / 2, max(spanned) * 2
    axes.loglog([left, ridge, right], [left * bandwidth, peak, peak], color="black")
    axes.text(0.02, 0.93, f"{bandwidth:,.0f} GB/s, {peak:,.0f} Gflop/s", transform=axes.transAxes)

    for number, order in enumerate(_distinct(rows, "order")):
        chosen = [row for row in rows if row["order"] == order]
        for kernel, marker in zip(KERNELS, "o^"):
            intensities = [row[f"{kernel}_flops_per_byte"] for row in chosen]
            rates = [row[f"{kernel}_flops_per_second"] / 1e9 for row in chosen]
            label = f"{kernel}, p = {order}"
            axes.plot(intensities, rates, marker, color=f"C{number}", alpha=0.6, label=label)
    axes.set_ylim(top=2 * peak)
    for axis in (axes.xaxis, axes.yaxis):  # a roofline may span less than a decade
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("modelled flops per byte")
    axes.set_ylabel("Gflop/s")
