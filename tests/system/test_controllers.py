"""The pi and cfl controllers, and the elements that they and the divergence check name."""

import math
import re

import numpy as np
import pytest

import small_case as case
import support
from small_case import TIME


@pytest.mark.parametrize(
    "controller",
    [case.PI, case.PI | {f"{TIME}.errest-norm": "uniform"}, case.CFL],
    ids=["pi", "pi, uniform", "cfl"],
)
def test_steps_are_the_same_on_any_ranks(tmp_path, controller):
    settings = controller | case.LOG | {f"{TIME}.dt": 0.5}
    reports = {n: case.run(tmp_path / str(n), settings, ranks=n) for n in (1, 3)}
    assert (tmp_path / "1/steps.csv").read_text() == (tmp_path / "3/steps.csv").read_text()
    assert reports[1]["checksum"] == reports[3]["checksum"]
    assert reports[1]["time"] == 0.6
    assert reports[1]["steps"] > 5
    assert (reports[1]["rejected_steps"] > 0) == (controller is not case.CFL)


def test_pi_grows_the_step_of_a_flow_with_no_error(tmp_path):
    still = {"soln-ics.rho": 1, "soln-ics.u": 0, "soln-ics.v": 0, "soln-ics.p": 1}
    loose = {f"{TIME}.atol": 1e300, f"{TIME}.dt": 1e-3, f"{TIME}.dt-max": 0.01}
    case.run(tmp_path, case.PI | case.LOG | still | loose, "--steps", 5)
    assert case.logged_steps(tmp_path) == pytest.approx([1e-3, 2.5e-3, 6.25e-3, 0.01, 0.01])


@pytest.mark.parametrize(
    "settings",
    [case.PI | {f"{TIME}.atol": 1e-14, f"{TIME}.rtol": 0}, case.CFL | {f"{TIME}.cfl": 0.01}],
    ids=["pi", "cfl"],
)
def test_a_step_below_dt_min_fails(tmp_path, settings):
    message = case.fail(tmp_path, settings | {f"{TIME}.dt-min": 0.005}, status=1, ranks=2)
    assert re.search(
        r"stalled at step 0, t = 0: .* below dt-min = 0.005, because of quad \d+", message
    )


@pytest.mark.parametrize("scheme", ["tvd-rk3", "rk4", "rk34", "rk45"])
@pytest.mark.parametrize("size", [1e3, 1e-2], ids=["convective", "viscous"])
def test_cfl_one_is_stable_and_not_far_from_the_limit(tmp_path, scheme, size):
    """The size of the box decides which limit holds."""
    settings = case.ENDLESS | case.CFL | {f"{TIME}.scheme": scheme, f"{TIME}.dt-max": 1e4}
    settings |= {"mesh-box.lower": "(0, 0)", "mesh-box.upper": f"({size}, {size})"}
    settings |= {"mesh-box.periodic": "xy", "soln-ics.u": 0.3, "soln-ics.v": 0.2, "soln-ics.p": 1}
    settings |= {"soln-ics.rho": f"1 + 0.01*sin(1e3*x*y/{size}**2)"}
    config = case.CONFIG.split("[soln-bcs-default]")[0]
    for cfl, status in [(1, 0), (2, 1)]:
        words = case.arguments(tmp_path, settings | {f"{TIME}.cfl": cfl}, config=config)
        support.run(tmp_path, *words, "--steps", 400, status=status)


@pytest.mark.parametrize(
    "name", ["simplex/ns-tri-p3", "simplex/ns-tet-p3", "simplex/ns-pri-hex-p2"]
)
def test_cfl_one_is_stable_on_other_shapes(minifr, name):
    for cfl, status in [(1, 0), (4, 1)]:
        settings = support.overrides(case.ENDLESS | case.CFL | {f"{TIME}.cfl": cfl})
        minifr("run", *support.reference_files(name), *settings, "--steps", 150, status=status)


@pytest.mark.parametrize("given", ["", "dt = 0.01"])
def test_cfl_stores_its_latest_step_as_dt(tmp_path, given):
    """PyFR would carry on at that step, and so does `controller = none`."""
    config = case.CONFIG.replace("dt = 0.01", given)
    support.run(tmp_path, *case.arguments(tmp_path, case.CFL | case.writer(0.6), config=config))
    first, last = (case.stored(tmp_path / f"out-{n}.pyfrs", "config") for n in (0, 1))
    assert first[TIME].get("dt") == ("0.01" if given else None)
    dt = last[TIME].getfloat("dt")
    assert dt == case.stored(tmp_path / "out-1.pyfrs", "stats")["minifr-clock"].getfloat("dt")

    fixed = case.ENDLESS | case.LOG | {f"{TIME}.controller": "none"}
    case.restart(tmp_path, "out-1.pyfrs", *support.overrides(fixed), "--steps", 2)
    assert list(case.logged_steps(tmp_path)) == [dt, dt]


def test_check_predicts_the_first_cfl_step(tmp_path):
    sutherland = {"solver.viscosity-correction": "sutherland"}
    sutherland |= {"constants.cpTref": 2, "constants.cpTs": 1}
    settings = case.CFL | case.LOG | sutherland | {f"{TIME}.cfl": 1}
    found = support.run_report(tmp_path, *case.arguments(tmp_path, settings, command="check"))
    case.run(tmp_path, settings, "--steps", 1)
    assert case.logged_steps(tmp_path) == pytest.approx(found["stable_dt"], rel=1e-12)


LONG_BOX = (11, 17, 281)  # 52,547 elements, so the last block of 16 has 3
LONG_CONFIG = """
[mesh-box]
lower = (0, 0, 0)
upper = (11, 17, 281)

[constants]
gamma = 1.4

[solver]
system = euler
order = 1

[solver-time-integrator]
scheme = rk4
tend = 10
dt = 0.5

[soln-ics]
rho = 1
u = 0
v = 0
w = 0
p = 0.001
"""


@pytest.mark.parametrize(("element", "ranks"), [(52546, 1), (31337, 2)])
def test_the_right_element_is_named_among_many(tmp_path, minifr, element, ranks):
    centre = np.array(np.unravel_index(element, LONG_BOX, order="F")) + 0.5
    distance = " + ".join(f"({axis} - {at})**2" for axis, at in zip("xyz", centre, strict=True))
    spot = f"max(0, 0.5 - ({distance}))"  # 0.25 at this element's points, and 0 at all others
    named = f"hex {element} at ({', '.join(f'{at:g}' for at in centre)})"

    def run(settings, status):
        words = case.arguments(tmp_path, settings, "box:11x17x281", config=LONG_CONFIG)
        extra = ["--layout", "aosoa:8:16", "--steps", 1]
        return minifr(*words, *extra, ranks=ranks, status=status)

    limited = run(case.CFL | {"soln-ics.p": f"0.001 + 0.004*{spot}"}, 0)
    dt, name = re.search(r"step limit  dt = (\S+), set by (.*)", limited.stdout).groups()
    assert name == named
    # Each direction decays at up to (p + 1)(p + 2) c / h, and rk4 reaches to about 2.7.
    assert float(dt) == pytest.approx(0.8 * 2.7 / (3 * 6 * math.sqrt(1.4 * 0.002)), rel=0.05)

    burst = {"soln-ics.p": f"0.001 + 4*{spot}", f"{TIME}.scheme": "euler"}
    assert re.search(rf"diverged by step 1, .* in {re.escape(named)}", run(burst, 1).stderr)
