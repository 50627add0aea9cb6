"""Files as people really save them give the result of clean ones, and their text stays text."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

import support
from bad_inputs import MESH

CONFIG = """\
[constants]
gamma = 1.4
mu = 0.001
Pr = 0.72

[solver]
system = navier-stokes
order = 1

[solver-time-integrator]
scheme = rk4
tend = 0.02
dt = 0.01

[soln-ics]
rho = 1 + 0.1*sin(x)
u = 0.5*y
v = 0
p = 1

[soln-bcs-wall]
type = no-slp-isot-wall
cpTw = 3.5
u = 0.5

[soln-plugin-integrate]
nsteps = 1
file = sums.csv
int-mass = rho
"""
MESH = MESH.replace("6 1 1 0", "6 0.5 1 0").replace("2 1 0 0", "2 0.5 0 0")
AWKWARD = "é <a> & 'b' \"c\", \\n * `touch x` %s"


def replacing(*pairs):
    def change(text):
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new)
        return text

    return change


def unchanged(text):
    return text


def both(change):
    return change, change


# How each saves the config, and the mesh.
WAYS = {
    "CRLF": both(replacing(("\n", "\r\n"))),
    "byte-order mark": both(lambda text: "\ufeff" + text),
    "tabs": both(replacing((" ", "\t"))),
    "trailing spaces": both(replacing(("\n", " \t\n"))),
    "blank lines": both(lambda text: "\n" + text.replace("\n", "\n\n")),
    "no final newline": both(str.rstrip),
    "accents": (
        replacing(("bcs-wall]", "bcs-côté] ; paroi à 3½"), ("[solver]", "# Größe\n[solver]")),
        replacing(("wall", "côté"), ("fluid", "écoulement")),
    ),
    "Latin-1 comments": (
        replacing(("[solver]", "; temp\udce9rature\n[solver]")),
        replacing(("$Nodes", "$Comments\nr\udce9sum\udce9\n$EndComments\n$Nodes")),
    ),
    "numbers": (
        replacing(("0.001", "1E-3"), ("0.5", ".5"), ("p = 1", "p = +1."), ("0.02", "2.0e-002")),
        replacing(("0.5 1 0", ".5 +1. -0"), ("0.5 0 0", "5E-1 0 0")),
    ),
    "capitals": (
        replacing(("navier-stokes", "Navier-Stokes"), ("rk4", "RK4"), ("[solver]", "[Solver]")),
        replacing(("wall", "WALL"), ("periodic_0_l", "Periodic_0_L")),
    ),
    "colons and indents": (lambda text: re.sub(r"(\S+) = ", r"  \1: ", text), unchanged),
    "comments and unknown sections": (
        lambda text: text.replace("\n", " ; a note\n") + "[notes]\nby = me\n",
        lambda text: f"$Comments\n$Nodes follow\n$EndComments\n{text}$Mine\n1 2\n$EndMine\n",
    ),
}


def run(folder, config=CONFIG, mesh=MESH, *extra, names=("mesh.msh", "case.ini"), **options):
    """Returns the report."""
    for name, text in zip(names, (mesh, config), strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))
    return support.run_report(folder, "run", *names, *extra, **options)


def result(folder, *arguments, **options):
    return run(folder, *arguments, **options)["checksum"], (folder / "sums.csv").read_bytes()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return result(tmp_path_factory.mktemp("clean"))


@pytest.mark.parametrize("way", WAYS)
def test_saved_another_way(tmp_path, clean, way):
    save_config, save_mesh = WAYS[way]
    assert result(tmp_path, save_config(CONFIG), save_mesh(MESH)) == clean


def test_the_result_sees_the_config_and_the_mesh(tmp_path, clean):
    assert result(tmp_path / "a", CONFIG.replace("0.5*y", "0.6*y"))[0] != clean[0]
    assert result(tmp_path / "b", CONFIG, MESH.replace("0.5", "0.6"))[0] != clean[0]


def test_spaces_in_paths(tmp_path, clean):
    folder = tmp_path / "My Cases"
    (folder / "scratch space").mkdir(parents=True)
    env = {"MINIFR_CACHE": folder / "kernel cache", "TMPDIR": folder / "scratch space"}
    names = ("the mesh/Strip (1).MSH", "été 2/case copy.ini")
    assert result(folder, names=names, ranks=2, env=env) == clean


def test_a_decimal_comma_locale(tmp_path, clean):
    made = subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"])
    if made.returncode:
        pytest.skip("the locales package is missing")
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=env) == b",\n"
    assert result(tmp_path, env=env) == clean


def test_awkward_names_stay_text(tmp_path, minifr, clean):
    """They name the mesh, a boundary, a column and every output, and then a restart reads them."""
    in_value = AWKWARD.replace("%", "%%")
    boundary = AWKWARD.replace('"', "")  # Gmsh cannot write that one
    config = replacing(
        ("bcs-wall", f"bcs-{boundary}"),
        ("sums.csv", in_value),
        ("int-mass", f"int-{AWKWARD}"),
    )(CONFIG)
    config += f"[soln-plugin-writer]\ndt-out = 0.01\nbasename = {in_value} {{{{n}}}} {{n}}\n"
    mesh, solution = f"{AWKWARD}.msh", f"{AWKWARD} {{n}} 1.pyfrs"
    report = run(tmp_path, config, MESH.replace("wall", boundary), names=(mesh, "case.ini"))
    assert (report["checksum"], report["mesh"]) == (clean[0], mesh)
    assert support.run_report(tmp_path, "restart", mesh, solution)["checksum"] == clean[0]

    assert support.read_csv(tmp_path / f"{AWKWARD}.csv")[0] == ["t", f"int-{AWKWARD}"]
    minifr("export", mesh, solution, f"{AWKWARD}.vtu")
    xml = (tmp_path / f"{AWKWARD}.vtu").read_bytes().split(b"<AppendedData")[0] + b"</VTKFile>"
    assert ElementTree.fromstring(xml).find(".//Piece").get("NumberOfCells") == "3"
    assert {path.name for path in tmp_path.iterdir() if AWKWARD not in path.name} == {
        "case.ini",
        "report.json",
    }


def test_no_name_reaches_the_compiler(tmp_path, clean):
    config = replacing(("Pr =", "return = 0.5\nPr ="), ("u = 0.5\n", "u = return\n"))(CONFIG)
    config = config.replace("wall]", "xyzzy */ ?]").replace("int-mass", "int-xyzzy")
    env = {"MINIFR_CACHE": tmp_path / "cache"}
    assert (
        run(tmp_path, config, MESH.replace("wall", "xyzzy */ ?"), env=env)["checksum"] == clean[0]
    )
    headers = [path.read_text() for path in (tmp_path / "cache").glob("*.h")]
    assert len(headers) > 2
    assert not any("xyzzy" in header for header in headers)


def test_a_file_name_that_is_not_utf8_still_gives_a_report(tmp_path, clean):
    report = run(tmp_path, names=("caf\udce9.msh", "case.ini"))
    assert report["checksum"] == clean[0]
