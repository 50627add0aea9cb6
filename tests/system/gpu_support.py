"""Runs miniFR's GPU backends on the stand-in in tests/gpu, which is a CPU and not a GPU.

With MINIFR_TEST_ALL=1 the tests take every combination instead of a covering subset.
"""

import functools
import os
import re
from dataclasses import dataclass

import pytest

import support

STANDIN = support.MINIFR.parent / "tests" / "gpu"
TEST_ALL = os.environ.get("MINIFR_TEST_ALL") == "1"
LAYOUTS = ["aosoa", "aos", "soa", "element", "aosoa:2", "aosoa:32", "aosoa:8:32", "aosoa:32:all"]

# A viscous flow that varies in every direction, for boxes.
FLOW = support.reference_files("periodic/ns-hex-p3")[1]


def sheared_hexes(folder):
    """Writes a mesh of affine hexes that are not aligned with the axes, which no reference has."""
    lines = support.reference_files("periodic/ns-hex-p3")[0].read_text().splitlines()
    for i in range(lines.index("$Nodes") + 2, lines.index("$EndNodes")):
        tag, x, y, z = map(float, lines[i].split())
        lines[i] = f"{tag:.0f} {x + y / 4} {y - z / 8} {z + x / 8}"
    (folder / "sheared.msh").write_text("\n".join(lines) + "\n")


@functools.cache
def is_built(backend):
    return bool(re.search(rf"^{backend} +built", support.run(STANDIN, "info").stdout, re.M))


def require(backend):
    if not is_built(backend):
        pytest.skip(f"the {backend} backend was not built")


@dataclass(frozen=True)
class Device:
    backend: str
    warp: int

    def __str__(self):
        return f"{self.backend}{self.warp}"

    def arguments(self, aware=False):
        mpi_type = {f"backend-{self.backend}.mpi-type": f"{self.backend}-aware"} if aware else {}
        return ["-b", self.backend, *support.overrides(mpi_type)]

    def environment(self, aware=False, **settings):
        """The settings are those of tests/gpu/standin.h, such as devices=0."""
        require(self.backend)
        folders = [str(STANDIN), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        env = {"LD_LIBRARY_PATH": ":".join(folders), "STANDIN_WARP": self.warp}
        if aware:
            env["LD_PRELOAD"] = STANDIN / "libstandin_aware_mpi.so"
        return env | {f"STANDIN_{name.upper()}": value for name, value in settings.items()}


CUDA, HIP, NARROW_HIP = Device("cuda", 32), Device("hip", 64), Device("hip", 32)
