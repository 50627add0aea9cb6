"""scripts/study: its arithmetic on reports with chosen times, and whole studies with miniFR."""

import csv
import json
import subprocess
import sys

import pytest

import support

SCRIPTS = support.ROOT / "scripts"
sys.path.insert(0, str(SCRIPTS))

from minifr_study import cli, options, predict, reports  # noqa: E402

MESH, CASE = support.reference_files("periodic/euler-quad-p3")
LAUNCHER = f"{support.MPIRUN} -n {{ranks}}"


@pytest.fixture
def study(tmp_path, monkeypatch, capfd):
    """Runs the tool in a scratch folder and returns what it printed. Plots are slow, so opt in."""
    monkeypatch.chdir(tmp_path)
    for name, value in support.environment(env={"MINIFR": support.MINIFR}).items():
        monkeypatch.setenv(name, value)

    def call(*arguments, status=0, plots=False):
        with monkeypatch.context() as patch:
            if not plots:
                patch.setitem(sys.modules, "matplotlib", None)
            try:
                ended = cli.main([str(word) for word in arguments])
            except SystemExit as usage:
                ended = usage.code
        printed = "".join(capfd.readouterr())
        assert ended == status, printed
        return printed

    return call


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def column(path, key):
    return [float(row[key]) for row in rows_of(path)]


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def write_report(folder, ranks, seconds, **changes):
    """A report of 100 stages on 1,000 elements: 70% flux, 10% each of update, pack and wait."""
    shares = {"flux": 0.7, "update": 0.1, "pack": 0.1, "wait": 0.1, "boundary": 0, "reduction": 0}
    same = ("version", "backend", "layout", "ordering", "precision", "system", "mesh")
    values = dict.fromkeys((*same, "case_hash", "mesh_uuid", "checksum"), "a") | {
        "schema": 1,
        "order": 3,
        "overlap": True,
        "threads": 1,
        "ranks": ranks,
        "elements": 1000,
        "points": 64000,
        "steps": 25,
        "rhs_evaluations": 100,
        "loop_seconds": seconds,
        "ns_per_point": 1e9 * seconds / 6400000,
        "phases": {name: {"mean": share * seconds} for name, share in shares.items()},
        "halo_bytes": {"mean": 50000, "max": 60000},
        "peak_rss_bytes": {"max": 1},
    }
    path = folder / f"{ranks}-{seconds}.json"
    path.write_text(json.dumps(values | changes))
    return path


def test_strong_scaling_takes_medians_and_finds_80_percent(study, tmp_path):
    times = [(8, 10 / 7), (2, 4), (2, 40), (2, 3.2), (4, 20 / 9)]
    printed = study("merge", "strong", *(write_report(tmp_path, *run) for run in times))
    table = tmp_path / "study-merge" / "strong.csv"
    assert column(table, "ranks") == [2, 4, 8]
    assert column(table, "efficiency") == pytest.approx([1, 0.9, 0.7])
    assert column(table, "speedup") == pytest.approx([1, 1.8, 2.8])
    assert column(table, "efficiency_min")[0] == pytest.approx(0.1)
    assert column(table, "efficiency_max")[0] == pytest.approx(1.25)
    assert column(table, "flux_seconds")[0] == pytest.approx(0.028)
    assert "80% at about 11,314 points per rank" in printed  # sqrt(16,000 * 8,000)
    assert "has no matplotlib" in printed


def test_weak_scaling_is_relative_to_a_constant_time(study, tmp_path):
    paths = [
        write_report(tmp_path, n, t, points=n * 6400, checksum=n) for n, t in [(1, 9), (8, 10)]
    ]
    assert "above 80% as far as 8 ranks" in study("merge", "weak", *paths)
    assert column(tmp_path / "study-merge" / "weak.csv", "speedup") == pytest.approx([1, 7.2])


@pytest.mark.parametrize(
    ("kind", "changes", "status", "message"),
    [
        ("strong", {"case_hash": "b"}, 2, "case_hash is a in"),
        ("strong", {"mesh_uuid": "b"}, 2, "mesh_uuid is a in"),
        ("strong", {"steps": 3}, 2, "steps is 25 in"),
        ("strong", {"checksum": "b"}, 1, "different solutions"),
        ("strong", {"schema": 2}, 2, "not a miniFR report"),
        ("strong", {"phases": {}}, 2, "has no 'phases.flux.mean'"),
        ("strong", {"rhs_evaluations": 0}, 2, "took no steps"),
        ("weak", {"layout": "soa", "points": 128000}, 2, "layout is a in"),
        ("weak", {}, 2, "a rank has 32000 points"),
    ],
)
def test_mismatched_reports_are_refused(study, tmp_path, kind, changes, status, message):
    paths = write_report(tmp_path, 1, 2), write_report(tmp_path, 2, 1, **changes)
    assert message in study("merge", kind, *paths, status=status)
    assert not (tmp_path / "study-merge").exists()


@pytest.mark.parametrize(("overlap", "wait"), [(True, 0.0008), (False, 0.002)])
def test_model_follows_its_equations(tmp_path, overlap, wait):
    # Measured: 16 us an element, 500 bytes a cut face, and 20 ns to pack a byte.
    report = reports.read_report(write_report(tmp_path, 2, 1, overlap=overlap))
    costs = predict.measure_costs(report, predict.Partition(2, 1000, 500, 1, 100, 100))
    network = predict.Network(latency=1e-4, bandwidth=2.5e7)
    row = predict.model_row(costs, network, predict.Partition(8, 1000, 125, 5, 50, 40))
    assert row["wait_seconds"] == pytest.approx(wait)  # 1 ms + 1 ms, less 75 interior elements
    assert row["efficiency"] == pytest.approx(0.002 / (0.002 + 0.0005 + wait))


def test_rank_ladders():
    parsed = options.parse(["weak", "mesh", "case", "--ranks", "7,1..6,2"])
    assert parsed.ranks == [1, 2, 4, 6, 7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["strong", "box:4x4/rank", CASE, "--ranks", "1"], "makes a weak study"),
        (["weak", "box:4x4", CASE, "--ranks", "1"], "grows with the ranks"),
        (["strong", "lost.msh", CASE, "--ranks", "1"], "lost.msh: no such file"),
        (["strong", MESH, CASE, "--ranks", "0,1"], "'0' is not a whole number"),
        (["strong", MESH, CASE, "--ranks", "1", "--launcher", "srun"], "must contain {ranks}"),
        (["strong", MESH, CASE, "--ranks", "1", "--minifr", "lost"], "lost: no such program"),
        (["strong", MESH, CASE, "--ranks", "1", "--slurm", CASE], "the first line must be"),
        (["merge", "weak", CASE], "not a JSON report"),
        (["merge", "weak", "lost.json"], "lost.json: No such file"),
        (["layout", CASE], "the one section [sweep]"),
    ],
)
def test_bad_input(study, arguments, message):
    assert message in study(*arguments, status=2)


def test_script_finds_its_package_through_a_link(tmp_path):
    link = tmp_path / "minifr-study"
    link.symlink_to(SCRIPTS / "study")
    assert "predict" in subprocess.check_output([sys.executable, "-B", link, "--help"], text=True)


def test_strong_study_resumes_and_feeds_the_model(study, tmp_path):
    arguments = ["strong", "box:8x8", CASE, "--launcher", LAUNCHER, "--repeats", 1, "--steps", 2]
    folder = tmp_path / "study-strong"
    first = folder / "ranks-1" / "repeat-1" / "report.json"
    study(*arguments, "--ranks", "1")
    before = first.read_bytes()
    assert "All 2 runs have the checksum" in study(*arguments, "--ranks", "1,2", plots=True)
    assert column(folder / "strong.csv", "points_per_rank") == [1024, 512]
    assert is_png(folder / "strong.png")
    assert "differs in its options" in study(*arguments, "--ranks", 1, "--", "-q", status=2)
    assert first.read_bytes() == before

    model = ["--target", "box:8x8/rank", "--ranks", "1,16", "--latency", 2, "--bandwidth", 10]
    assert "two ranks or more" in study("predict", "box:8x8", first, *model, status=2)
    second = folder / "ranks-2" / "repeat-1" / "report.json"
    assert "with --target" in study("predict", "box:4x4", second, *model, status=2)
    assert "MODEL" in study("predict", "box:8x8", second, *model, plots=True)
    table = tmp_path / "study-predict" / "model.csv"
    assert column(table, "neighbours") == [0, 4]
    # Two ranks have 16 cut faces each, and sixteen have all 32 of their outer faces cut.
    measured = support.read_report(second)["halo_bytes"]["mean"]
    assert column(table, "halo_bytes") == [0, 2 * measured]
    assert is_png(table.with_suffix(".png"))


def test_failed_run_stops_the_study_and_is_not_kept(study, tmp_path):
    arguments = ["weak", "box:4x4/rank", CASE, "--ranks", 1, "--launcher", LAUNCHER]
    assert "ended with status 2" in study(*arguments, "--", "--layout", "none", status=2)
    assert not list(tmp_path.rglob("report.json"))


def test_slurm_jobs_run_with_awkward_names(study, tmp_path):
    name = 'it\'s a $(touch made) `touch made`; "é"\n#SBATCH --nodes=9'
    case, folder, site = tmp_path / f"{name}.ini", tmp_path / name, tmp_path / "site.slurm"
    case.write_text(CASE.read_text())
    site.write_text(
        "#!/bin/bash\n#SBATCH -N 5 --time=9\n#SBATCH --ntasks-per-node=2\n"
        f'{support.MPIRUN} -n "$SLURM_NTASKS" "$@"\n'
    )
    arguments = ["weak", "box:4x4/rank", case, "--ranks", "1,3", "--repeats", 1, "--steps", 2]
    arguments += ["--slurm", site, "-o", folder]
    assert study(*arguments).count("sbatch") == 2

    for ranks, nodes, per_node in [(1, 1, 1), (3, 2, 2)]:
        job = folder / f"ranks-{ranks}.slurm"
        assert job.read_text().split("\nset -e\n")[0].split("\n#SBATCH ")[1:] == [
            "--time=9",
            f"--job-name=minifr-{ranks}",
            f"--nodes={nodes}",
            f"--ntasks={ranks}",
            f"--ntasks-per-node={per_node}",
        ]
        subprocess.run(["bash", job], env=support.environment(env={"SLURM_NTASKS": ranks}))
    assert "Weak scaling: box:4x4/rank" in study(*arguments)
    assert column(folder / "weak.csv", "points") == [256, 768]
    assert not list(tmp_path.rglob("made"))


@pytest.mark.parametrize("example", ["cpu", "nvidia", "amd"])
def test_example_scripts_make_valid_jobs(study, tmp_path, example):
    site = SCRIPTS / "examples" / f"{example}.slurm"
    study("strong", MESH, CASE, "--ranks", 64, "--slurm", site)
    job = tmp_path / "study-strong" / "ranks-64.slurm"
    subprocess.run(["bash", "-n", job], check=True)
    assert job.read_text().count("--nodes") == 1


def test_layout_sweep(study, tmp_path):
    sweep = tmp_path / "sweep.ini"
    text = f"[sweep]\nmesh = {MESH}\ncase = {CASE}\nlayouts = aos, aosoa:8\norders = 3\n"
    sweep.write_text(text + "order = 2\n")
    assert "unknown key 'order'" in study("layout", sweep, status=2)

    sweep.write_text(f"\ufeff{text}options = --steps 1 --repeats 2 ; short\n", newline="\r\n")
    study("layout", sweep, "--launcher", LAUNCHER, plots=True)
    folder = tmp_path / "study-layout"
    rows = rows_of(folder / "layouts.csv")
    assert sorted(row["layout"] for row in rows) == ["aos", "aosoa:8"]
    assert rows[0]["checksum"] == rows[1]["checksum"]
    assert all(is_png(folder / f"{name}.png") for name in ("time-against-k", "kernels", "roofline"))
    assert "1 of 1 runs are already done" in study("layout", sweep)
