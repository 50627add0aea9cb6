"""The installed program and study tool run the installed examples, wherever the prefix is moved."""

import subprocess
import sys

import support


def test_installed_files_work_by_themselves(tmp_path):
    staged, prefix = tmp_path / "staged", tmp_path / "moved here"
    subprocess.run(["cmake", "--install", support.MINIFR.parent, "--prefix", staged], check=True)
    staged.rename(prefix)
    data = prefix / "share" / "minifr"

    study = [sys.executable, prefix / "bin" / "minifr-study", "strong"]
    study += [data / "meshes" / "vortex.msh", data / "configs" / "vortex.ini", "--ranks", "1,2"]
    study += ["--steps", "2", "--repeats", "1", "--launcher", f"{support.MPIRUN} -n {{ranks}}"]
    subprocess.run(study, cwd=tmp_path, env=support.environment(env={"MINIFR": None}), check=True)

    results = tmp_path / "study-strong"
    assert str(prefix / "bin" / "minifr") in (results / "ranks-2/repeat-1/log.txt").read_text()
    assert (results / "strong.png").exists()
    assert (prefix / "share" / "doc" / "minifr" / "docs" / "install.md").exists()
