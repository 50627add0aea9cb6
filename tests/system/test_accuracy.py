"""Orders of accuracy, and what the scheme must keep exactly."""

import itertools

import numpy as np
import pytest

import support
from validation import convergence, cylinder, taylor_green
from variants import write_variant

CURVED_CASES = [
    "periodic/ns-hex-p3-curved",
    "periodic/euler-hex-p2-cubic",
    "boundaries/cylinder-quad-p3",
    "simplex/ns-tri-quad-p4-curved",
    "simplex/euler-pri-tet-p4-curved",
]
CONFIGS = sorted(path.stem for path in (support.ROOT / "configs").glob("*.ini"))


def run(folder, arguments):
    support.run(folder, *arguments)


def velocity_names(name):
    return "uv" if "quad" in name else "uvw"


@pytest.mark.parametrize(
    ("study", "order", "cells"),
    [
        ("vortex-quad", 3, 20),
        ("vortex-tri", 3, 20),
        ("wave-tet", 3, 4),
        ("couette-quad", 2, 8),
        ("couette-quad", 3, 4),
    ],
)
def test_order_in_space(study, order, cells):
    errors = [
        convergence.space_error(run, convergence.STUDIES[study], order, n)
        for n in (cells, 2 * cells)
    ]
    assert convergence.observed_orders(errors) == [pytest.approx(order + 1, abs=0.3)]


def test_every_order_is_better_than_the_one_before():
    study = convergence.STUDIES["vortex-quad"]
    errors = [convergence.space_error(run, study, order, 20) for order in range(1, 8)]
    assert all(finer < coarser / 2.5 for coarser, finer in itertools.pairwise(errors)), errors


def test_order_in_time():
    errors = convergence.time_errors(run, (32, 64))
    orders = {scheme: convergence.observed_orders(pair)[0] for scheme, pair in errors.items()}
    expected = {"euler": 1, "tvd-rk3": 3, "rk34": 3, "rk4": 4, "rk45": 4}
    assert orders == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize("name", CURVED_CASES)
def test_uniform_flow_stays_uniform(minifr, tmp_path, name):
    velocity = dict(zip(velocity_names(name), (0.4, -0.2, 0.3), strict=False))
    flow = {"rho": 1.1, **velocity, "p": 0.9}
    state = "\n".join(f"{key} = {value}" for key, value in flow.items())
    errors = "\n".join(f"int-{key} = {key} - ({value})" for key, value in flow.items())
    added = f"[soln-ics]\n{state}\n"
    added += f"[soln-plugin-integrate]\nnsteps = 8\nfile = errors.csv\nnorm = inf\n{errors}\n"
    if not name.startswith("periodic/"):
        added += f"[soln-bcs-default]\ntype = char-riem-inv\n{state}\n"
    without = ("soln-", "solver-plugin")
    minifr("run", *write_variant(tmp_path, name, added, without))
    _, rows = support.read_csv(tmp_path / "errors.csv")
    assert len(rows) > 2
    assert rows[:, 1:].max() < 1e-12


@pytest.mark.parametrize(
    "name",
    ["periodic/ns-hex-p3-curved", "periodic/ns-quad-p4-lobatto", "periodic/euler-hex-p2-cubic"],
)
def test_conservation(minifr, tmp_path, name):
    velocity = velocity_names(name)
    momentum = "\n".join(f"int-rho{u} = rho*{u}" for u in velocity)
    speed_squared = " + ".join(f"{u}*{u}" for u in velocity)
    added = f"""
[soln-plugin-integrate]
nsteps = 8
file = totals.csv
int-mass = rho
{momentum}
int-energy = p/(gamma - 1) + rho*({speed_squared})/2
int-changing = p*p
"""
    minifr("run", *write_variant(tmp_path, name, added), ranks=2)
    _, rows = support.read_csv(tmp_path / "totals.csv")
    *conserved, changing = np.ptp(rows[:, 1:], axis=0) / rows[0, 1]
    assert max(conserved) < 1e-14
    assert changing > 1e-5


@pytest.mark.parametrize("name", CONFIGS)
def test_example_runs(tmp_path, name):
    mesh, config = support.ROOT / "meshes" / f"{name}.msh", support.ROOT / "configs" / f"{name}.ini"
    check_every_step = ("--set", "soln-plugin-nancheck.nsteps=1")
    report = support.run_report(tmp_path, "run", mesh, config, "--steps", 5, *check_every_step)
    assert report["steps"] == 5
    tables = [support.read_csv(path)[1] for path in tmp_path.glob("*.csv")]
    assert any(table.size for table in tables)
    assert all(np.isfinite(table).all() for table in tables)


def test_shedding_is_measured_over_whole_periods():
    time = np.cumsum(np.random.default_rng(1).uniform(0.01, 0.03, 4000))
    phase = 2 * np.pi * 0.165 * time
    found = cylinder.measure_shedding(time, 1.35 + 0.1 * np.cos(2 * phase), 0.33 * np.sin(phase))
    assert (found.strouhal, found.mean_drag, found.lift_amplitude) == pytest.approx(
        (0.165, 1.35, 0.33), rel=1e-4
    )


def test_peak_is_found_between_rows():
    time = np.arange(0, 10, 0.25)
    assert taylor_green.peak(time, 2 - (time - 8.9) ** 2) == pytest.approx((8.9, 2))
