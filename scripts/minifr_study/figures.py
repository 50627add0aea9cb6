"""What all the plots share. Figures are drawn without pyplot, so they need no display."""

from __future__ import annotations

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

PHASE_COLOURS = {
    "flux": "#0072b2",
    "update": "#56b4e9",
    "boundary": "#009e73",
    "pack": "#e69f00",
    "wait": "#d55e00",
    "reduction": "#cc79a7",
    "other": "#bbbbbb",
}


def new_figure(title: str, panels: int, columns: int) -> tuple[Figure, list[Axes]]:
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    figure = Figure(figsize=(max(8.0, 5.0 * columns), 3.8 * rows + 0.6), constrained_layout=True)
    figure.suptitle(title.replace("$", r"\$"))  # a file's name is not mathematics
    all_axes = [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]
    for axes in all_axes:
        axes.grid(alpha=0.3)
        axes.set_axisbelow(True)
    return figure, all_axes


def legend_beside(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=110)
    print(f"Wrote {path}")
