"""`minifr bench` and `--layout auto`. Nothing here depends on which layout is the fastest."""

import re
import statistics

import pytest

import small_case as case
import support
from gpu_support import CUDA

SMALLEST = {"mesh-box.periodic": "xy", "solver.order": 1, "solver.system": "euler"}
OUTPUT = {"soln-plugin-residual.nsteps": 1, "soln-plugin-residual.file": "no/such/folder.csv"}

# It changes a constant in the kernels of one layout.
FAULTY_COMPILER = """
for word; do
    case $word in -I*) header=${word#-I}/parameters.h ;; esac
done
if grep -q 'LAYOUT_K 32' "$header"; then sed -i 's/GAMMA (/GAMMA (1e-12 + /' "$header"; fi
exec cc "$@"
"""


def bench(folder, settings, *extra, mesh=case.MESH, **options):
    """Returns the runs and the printed text."""
    words = case.arguments(folder, settings, mesh, "bench")
    stdout = support.run(folder, *words, *extra, "--report", "bench.json", **options).stdout
    report = support.read_report(folder / "bench.json")
    assert report["schema"] == 1
    return report["runs"], stdout


def test_it_ranks_the_steps_that_a_run_takes(tmp_path):
    settings = {**case.PI, f"{case.TIME}.dt": 0.2}
    choices = ("--layouts", "aosoa:2:6, aos,aosoa:1", "--steps", 3, "--repeats", 4)
    runs, text = bench(tmp_path, settings | OUTPUT | case.writer(0.01), *choices, ranks=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bench.json", "case.ini"]
    assert [run["layout"] for run in runs] == ["aosoa:2:6", "aos"]

    plain = case.run(tmp_path, settings, "--steps", 3)
    assert plain["rejected_steps"] > 0
    for run in runs:
        assert set(plain) - set(run) == {"total_steps", "stopped_by"}
        for key in ("checksum", "time", "steps", "rejected_steps", "rhs_evaluations"):
            assert run[key] == plain[key]
        lower, median, upper = statistics.quantiles(run["repeat_seconds"], method="inclusive")
        assert len(run["repeat_seconds"]) == 4
        assert run["loop_seconds"] == pytest.approx(median)
        assert run["median_ns_per_point"] == pytest.approx(run["ns_per_point"])
        assert run["spread"] == pytest.approx((upper - lower) / median)
        assert run["padded_elements"] >= 32
        assert run["footprint_bytes"] > 2 * 8 * run["points"] * run["variables"]
        for name, kernel in run["kernels"].items():
            assert kernel["seconds"] == run["phases"][name]["mean"]
            share = kernel["flops"] / kernel["seconds"] / run["machine"]["peak_flops_per_second"]
            assert kernel["peak_share"] == pytest.approx(share)

    faster, slower = sorted(runs, key=lambda run: run["median_ns_per_point"])
    assert (faster["rank"], slower["rank"]) == (1, 1 if faster["tie"] else 2)
    rows = re.findall(r"^ +\d (tie|   )  (\S+)", text, re.MULTILINE)
    assert rows == [("tie" if run["tie"] else "   ", run["layout"]) for run in (faster, slower)]


def test_modelled_work_of_a_periodic_box(tmp_path):
    """The example that docs/layouts.md works through."""
    choices = ("--layout", "aosoa", "--steps", 1, "--walltime", "00:00:00.001")
    (run,), _ = bench(tmp_path, {"mesh-box.periodic": "xy"}, *choices, mesh="box:8x8")
    assert len(run["repeat_seconds"]) == 1
    flux, update = (
        {key: value / (64 * run["rhs_evaluations"]) for key, value in kernel.items()}
        for kernel in (run["kernels"]["flux"], run["kernels"]["update"])
    )
    register, face, links = 9 * 4 * 8, 3 * 4 * 8, 4 * 8
    assert flux["bytes"] == flux["touched_bytes"] == 2 * register + 4 * face + 3 * 8 + links
    assert update["bytes"] == 1.75 * register + 2 * face
    assert update["touched_bytes"] == 3.75 * register + 6 * face + 8 + links
    # From counting the arithmetic instructions that GCC's code executes.
    assert (flux["flops"], update["flops"]) == pytest.approx((2486, 560), rel=0.01)


def test_on_the_gpu_stand_in(tmp_path):
    choices = ("--layouts", "aosoa,aos", "--steps", 1, "--repeats", 1, *CUDA.arguments())
    env = CUDA.environment(bytes=2**25)
    runs, _ = bench(tmp_path, SMALLEST, *choices, mesh="box:8x8", env=env)
    assert [run["layout"] for run in runs] == ["aosoa:32", "aos"]
    for run in runs:
        assert min(run["machine"].values()) > 0
        assert all(kernel["bytes"] == kernel["touched_bytes"] for kernel in run["kernels"].values())


def test_layouts_that_disagree_are_not_timed(tmp_path):
    (tmp_path / "cc").write_text(FAULTY_COMPILER)
    env = {"MINIFR_CC": f"sh {tmp_path / 'cc'}", "MINIFR_CACHE": tmp_path / "cache"}
    words = ("--layouts", "aosoa:16,aosoa:32", "--report", "bench.json")
    message = case.fail(tmp_path, SMALLEST, *words, command="bench", status=1, env=env)
    assert re.search(r"disagree: .* in aosoa:16 but \w+ in aosoa:32", message)
    assert not (tmp_path / "bench.json").exists()


@pytest.mark.parametrize(
    ("settings", "words", "status", "message"),
    [
        ({}, ["--layouts", "aos,,soa"], 2, "layout '': unknown"),
        ({}, ["--steps", 0], 2, "1 or more"),
        ({}, ["--repeats", 0], 2, "from 1 to"),
        ({}, ["--report", "case.ini"], 2, "--report"),
        ({"soln-ics.p": -1}, [], 2, "the initial state is not physical"),
        ({f"{case.TIME}.dt": 5}, [], 1, "diverged by step 10"),
    ],
)
def test_bad_input(tmp_path, settings, words, status, message):
    assert message in case.fail(tmp_path, settings, *words, command="bench", status=status, ranks=2)


def test_auto_is_precompiled_agreed_and_remembered(tmp_path, minifr):
    cache = tmp_path / "cache"
    env = {"MINIFR_CACHE": cache}
    settings = SMALLEST | case.writer(1)

    def choose(*words, ranks=2):
        text = minifr(*words, "--layout", "auto", "--report", "r.json", ranks=ranks, env=env).stdout
        layout, how = re.search(r"^auto +(\S+), (after|remembered)", text, re.MULTILINE).groups()
        report = support.read_report(tmp_path / "r.json")
        report = report.get("runs", [report])[0]
        assert report["layout"] == layout
        return layout, how, report["checksum"]

    minifr(*case.arguments(tmp_path, settings, command="precompile"), "--layout", "auto", env=env)
    compiled = set(cache.rglob("*"))
    run = [*case.arguments(tmp_path, settings), "--steps", 2]
    layout, how, checksum = choose(*run)
    assert how == "after"
    assert len(set(cache.rglob("*")) - compiled) == 1  # the verdict, and no kernel
    assert checksum == case.run(tmp_path / "plain", SMALLEST, "--steps", 2)["checksum"]

    assert choose(*run, "--set", "soln-ics.p=2")[:2] == (layout, "remembered")
    assert choose("restart", case.MESH, "out-0.pyfrs", "--steps", 2)[:2] == (layout, "remembered")
    assert choose("bench", *run[1:], "--repeats", 1) == (layout, "remembered", checksum)
    assert choose(*run, ranks=1)[1:] == ("after", checksum)
    env["MINIFR_GPU_FLAGS"] = "-lineinfo"
    assert choose(*run, ranks=1)[1] == "after"
