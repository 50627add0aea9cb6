"""One small case for the tests of the time loop, so that they share their kernels."""

import configparser

import h5py
import numpy as np

import support

MESH = "box:6x5"
TIME = "solver-time-integrator"
PI = {f"{TIME}.controller": "pi", f"{TIME}.atol": 1e-6, f"{TIME}.rtol": 1e-6}
CFL = {f"{TIME}.controller": "cfl", f"{TIME}.cfl": 0.8}
ENDLESS = {f"{TIME}.tend": 1e6}
LOG = {"soln-plugin-dtstats.file": "steps.csv"}

# The far field depends on time, so a restart must carry the time on to the last bit.
CONFIG = """
[mesh-box]
periodic = x

[constants]
gamma = 1.4
mu = 0.05
Pr = 0.72

[solver]
system = navier-stokes
order = 2

[solver-time-integrator]
scheme = rk34
tend = 0.6
dt = 0.01

[soln-ics]
rho = 1 + 0.2*sin(x + 0.3)*cos(y)
u = 0.3 + 0.1*cos(x)*sin(2*y)
v = 0.3 + 0.1*sin(x - y)
p = 1 + 0.1*cos(x + y)

[soln-bcs-default]
type = char-riem-inv
rho = 1
u = 0.3 + 0.1*sin(40*t)
v = 0.3
p = 1
"""

# For tests that look at no flow: its kernels are the quickest to compile.
CHEAPEST_CONFIG = """\
[constants]
gamma = 1.4

[solver]
system = euler
order = 1

[solver-time-integrator]
scheme = euler
tend = 0.02
dt = 0.01

[soln-ics]
rho = 1 + 0.1*sin(x)
u = 0.1
v = 0
p = 1
"""


def writer(interval, name="out-{n}", section="soln-plugin-writer"):
    return {f"{section}.dt-out": interval, f"{section}.basename": name}


def arguments(folder, settings=None, mesh=MESH, command="run", config=CONFIG):
    """Writes case.ini into `folder` and returns a command line for it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "case.ini").write_text(config)
    return [command, mesh, "case.ini", *support.overrides(settings or {})]


def run(folder, settings=None, *extra, mesh=MESH, **options):
    """Returns the report."""
    return support.run_report(folder, *arguments(folder, settings, mesh), *extra, **options)


def fail(folder, settings, *extra, status, mesh=MESH, command="run", **options):
    """Returns the one error message."""
    words = arguments(folder, settings, mesh, command)
    stderr = support.run(folder, *words, *extra, status=status, **options).stderr
    (message,) = [line for line in stderr.splitlines() if line.startswith("minifr: error:")]
    return message


def restart(folder, solution, *extra, mesh=MESH, **options):
    return support.run_report(folder, "restart", mesh, solution, *extra, **options)


def logged_steps(folder):
    return np.loadtxt(folder / "steps.csv", delimiter=",", skiprows=1, usecols=2)


def solutions(folder):
    return sorted(path.name for path in folder.glob("*.pyfrs"))


def stored(path, name):
    """The "config" or the "stats" of a solution file."""
    parser = configparser.ConfigParser()
    with h5py.File(path) as file:
        parser.read_string(file[name][()].decode())
    return parser


def stats(path):
    return stored(path, "stats")[TIME]
