"""Each row of bad_inputs.py soon gets one message and its exit status, and harms no file."""

import re
import shutil

import pytest

import bad_inputs
import support

HANG_LIMIT = 5  # seconds, with the kernels already compiled
CRASH = r"Signal:|signal \d+|Assertion|MPI_ABORT|HDF5-DIAG|Sanitizer|runtime error"


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    """The folder that each row starts from. Making it shows that the unspoilt case runs."""
    folder = tmp_path_factory.mktemp("good")
    (folder / "case.ini").write_text(bad_inputs.CONFIG)
    (folder / "mesh.msh").write_text(bad_inputs.MESH)
    support.run(folder, "import", "mesh.msh", "mesh.pyfrm")
    support.run(folder, *bad_inputs.RUN_PYFRM)
    (folder / "new-0.pyfrs").rename(folder / "old.pyfrs")
    for path in folder.glob("new-*"):
        path.unlink()
    return folder


def contents(folder, but):
    paths = (path for path in folder.rglob("*") if not re.fullmatch(but, path.name))
    return {path: path.is_dir() or path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("name", "ranks"), [(name, n) for name, bad in bad_inputs.TABLE.items() for n in bad.ranks]
)
def test_bad_input(tmp_path, good, name, ranks):
    bad = bad_inputs.TABLE[name]
    folder = shutil.copytree(good, tmp_path / "case")
    bad.spoil(folder)
    if bad.compiles:
        support.run(shutil.copytree(folder, tmp_path / "rehearsal"), *bad.words, status=bad.status)
    before = contents(folder, but=bad.leaves)

    wrapper = ["prlimit", f"--data={bad.memory}"] if bad.memory else []
    process = support.start(folder, *bad.words, ranks=ranks, env=bad.env, wrapper=wrapper)
    stderr = support.finish(process, bad.status, HANG_LIMIT).stderr

    messages = re.findall("minifr: error: (.*)", stderr)
    assert len(messages) == 1, stderr
    assert re.search(bad.cause, messages[0]), messages[0]
    assert not re.search(CRASH, stderr), stderr
    assert contents(folder, but=bad.leaves) == before
