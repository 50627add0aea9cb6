"""Errors and orders of accuracy, in space and in time."""

import itertools
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation.document import table
from validation.flows import COUETTE, VORTEX, WAVE, Flow, config_text
from validation.meshes import write_simplex_mesh
from validation.runs import Array, Runner, overrides, read_columns


@dataclass(frozen=True)
class Study:
    title: str
    flow: Flow
    simplices: bool
    cells: tuple[int, ...]  # along a side; each is twice the one before


STUDIES = {
    "vortex-quad": Study("Isentropic vortex on quads", VORTEX, False, (20, 40, 80)),
    "vortex-tri": Study("Isentropic vortex on triangles", VORTEX, True, (20, 40, 80)),
    "wave-hex": Study("Density wave on hexes", WAVE, False, (3, 6, 12)),
    "wave-tet": Study("Density wave on tetrahedra", WAVE, True, (3, 6, 12)),
    "couette-quad": Study("Couette flow on quads", COUETTE, False, (2, 4, 8, 16)),
}
ORDERS = (1, 2, 3, 4)

SCHEME_ORDERS = {"euler": 1, "tvd-rk3": 3, "rk34": 3, "rk4": 4, "rk45": 4}
STEP_COUNTS = (16, 32, 64)

# The source depends on time and on the state, so the stages' times count too.
STEPPING_CONFIG = """
[constants]
gamma = 1.4

[solver]
system = euler
order = 1

[solver-time-integrator]
tend = 1

[soln-ics]
rho = 1 + 0.2*sin(x + y)
u = 0.8 + 0.1*cos(y)
v = 0.5
p = 1

[solver-plugin-source]
rho = 0.3*rho*cos(3*t + x)
rhou = 0.2*rhov*sin(2*t)
rhov = 0
E = 0

[soln-plugin-sampler]
file = samples.csv
samp-pts = [(0.3, 0.4), (-2, 1), (2.5, -1.2)]
"""


def space_error(run: Runner, study: Study, order: int, cells: int) -> float:
    """The L2 distance from the exact solution at the end of a run."""
    box = study.flow.box(cells)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mesh = "box:" + "x".join(map(str, box.cells))
        if study.simplices:
            mesh = "mesh.msh"
            write_simplex_mesh(folder / mesh, box)
        (folder / "case.ini").write_text(config_text(study.flow, box, order))
        run(folder, ["run", "--quiet", mesh, "case.ini"])
        columns = read_columns(folder / "errors.csv")
    assert math.isclose(columns["t"][-1], study.flow.duration)
    return math.hypot(*(columns[f"int-{name}"][-1] for name in study.flow.measured))


def final_samples(run: Runner, scheme: str, steps: int) -> Array:
    settings = {
        "solver-time-integrator.scheme": scheme,
        "solver-time-integrator.dt": 1 / steps,
        "soln-plugin-sampler.nsteps": steps,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "case.ini").write_text(STEPPING_CONFIG)
        run(folder, ["run", "--quiet", "box:4x4", "case.ini", *overrides(settings)])
        columns = read_columns(folder / "samples.csv")
    return np.array([columns[name][columns["t"] > 0] for name in ("rho", "u", "v", "p")])


def time_errors(run: Runner, step_counts: Sequence[int]) -> dict[str, list[float]]:
    """For each scheme, the distances from a run on the same mesh with far smaller steps."""
    limit = final_samples(run, "rk45", 32 * max(step_counts))
    return {
        scheme: [float(np.linalg.norm(final_samples(run, scheme, n) - limit)) for n in step_counts]
        for scheme in SCHEME_ORDERS
    }


def observed_orders(errors: Sequence[float]) -> list[float]:
    """From each error to the next, where the step halves."""
    return [math.log2(coarse / fine) for coarse, fine in itertools.pairwise(errors)]


def error_cells(errors: Sequence[float]) -> list[str]:
    later = zip(errors[1:], observed_orders(errors), strict=True)
    return [f"{errors[0]:.2e}", *(f"{error:.2e} ({order:.2f})" for error, order in later)]


def space_table(run: Runner, study: Study) -> str:
    rows = [
        [str(order), *error_cells([space_error(run, study, order, n) for n in study.cells])]
        for order in ORDERS
    ]
    return table(["p", *(f"N = {n}" for n in study.cells)], rows)


def time_table(run: Runner) -> str:
    rows = [
        [f"`{scheme}`", str(SCHEME_ORDERS[scheme]), *error_cells(errors)]
        for scheme, errors in time_errors(run, STEP_COUNTS).items()
    ]
    return table(["Scheme", "Design order", *(f"{n} steps" for n in STEP_COUNTS)], rows)
