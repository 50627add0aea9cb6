"""Flows with exact solutions. Each starts from its solution and measures its distance from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from validation.meshes import Box


@dataclass(frozen=True)
class Flow:
    system: str
    duration: float
    box: Callable[[int], Box]  # from the cells along a side
    exact: Callable[[str], dict[str, str]]  # the primitive variables at a time, itself a text
    measured: tuple[str, ...]  # the error is the L2 norm of these together
    time_step: Callable[[float], float]  # from the cell size over (order + 1)^2
    riemann_solver: str = "hllc"
    extra: str = ""  # more sections of the config


def vortex_solution(time: str) -> dict[str, str]:
    x, y = f"(x - {time})", f"(y - {time}/2)"
    swirl = f"(5/(2*pi)*exp((1 - {x}**2 - {y}**2)/2))"
    temperature = f"(1 - (gamma - 1)/(2*gamma)*{swirl}**2)"
    return {
        "rho": f"{temperature}**(1/(gamma - 1))",
        "u": f"1 - {y}*{swirl}",
        "v": f"1/2 + {x}*{swirl}",
        "p": f"{temperature}**(gamma/(gamma - 1))",
    }


def wave_solution(time: str) -> dict[str, str]:
    density = f"1 + 0.2*sin(x + y + z - 1.2*{time})"
    return {"rho": density, "u": "0.7", "v": "0.3", "w": "0.2", "p": "1"}


def couette_solution(_time: str) -> dict[str, str]:
    """The lower wall rests at cpT = 2; the upper one moves at speed 1 with cpT = 4."""
    enthalpy = "(2 + 2*y + Pr*y*(1 - y)/2)"
    return {"rho": f"gamma/(gamma - 1)/{enthalpy}", "u": "y", "v": "0", "p": "1"}


VORTEX = Flow(
    system="euler",
    duration=2,
    box=lambda cells: Box((cells, cells), -10, 10),
    exact=vortex_solution,
    measured=("rho", "u", "v", "p"),
    time_step=lambda spacing: 0.3 * spacing,
)

WAVE = Flow(
    system="euler",
    duration=2,
    box=lambda cells: Box((cells, cells, cells), -math.pi, math.pi),
    exact=wave_solution,
    measured=("rho", "u", "v", "w", "p"),
    time_step=lambda spacing: 0.5 * spacing,
)

COUETTE = Flow(
    system="navier-stokes",
    duration=20,  # four times the decay time of the slowest viscous mode
    box=lambda cells: Box((1, cells), 0, 1, periodic="x"),
    exact=couette_solution,
    measured=("rho", "u", "v", "p"),
    time_step=lambda spacing: min(0.5 * spacing, 15 * spacing**2),
    riemann_solver="rusanov",  # which lets no mass through an isothermal wall
    extra="""
[soln-bcs-ymin]
type = no-slp-isot-wall
cpTw = 2

[soln-bcs-ymax]
type = no-slp-isot-wall
cpTw = 4
u = 1
""",
)


def step_count(flow: Flow, box: Box, order: int) -> int:
    spacing = (box.upper - box.lower) / max(box.cells) / (order + 1) ** 2
    return math.ceil(flow.duration / flow.time_step(spacing))


def config_text(flow: Flow, box: Box, order: int) -> str:
    """The run leaves its errors in the last row of errors.csv."""
    steps = step_count(flow, box, order)
    exact = flow.exact("t")
    initial = "\n".join(f"{name} = {value}" for name, value in flow.exact("0").items())
    errors = "\n".join(f"int-{name} = {name} - ({exact[name]})" for name in flow.measured)
    return f"""
[constants]
gamma = 1.4
mu = 0.02
Pr = 0.72

[mesh-box]
lower = {box.lower}
upper = {box.upper}
periodic = {box.periodic}

[solver]
system = {flow.system}
order = {order}

[solver-interfaces]
riemann-solver = {flow.riemann_solver}

[solver-time-integrator]
scheme = rk45
tend = {flow.duration}
dt = {flow.duration / steps}

[soln-ics]
{initial}

[soln-plugin-integrate]
nsteps = {steps}
file = errors.csv
norm = 2
quad-deg = {2 * order + 3}
{errors}
{flow.extra}"""
