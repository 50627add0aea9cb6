import os
from pathlib import Path

from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Minifr(CMakePackage):
    """A flux reconstruction mini-app for the compressible Euler and Navier-Stokes equations."""

    # The checkout that holds this recipe, unless MINIFR_GIT_URL names another repository.
    git = os.environ.get("MINIFR_GIT_URL", Path(__file__).resolve().parents[6].as_uri())

    version("main", branch="main")

    variant("cuda", default=False, description="Build the CUDA backend")
    variant("rocm", default=False, description="Build the HIP backend")
    variant("study", default=True, description="Provide Python and matplotlib for minifr-study")

    depends_on("c", type="build")
    depends_on("cmake@3.18:", type="build")
    depends_on("mpi@3.1:")
    depends_on("hdf5@1.10: +mpi")
    depends_on("metis@5:")
    depends_on("jansson")
    depends_on("xxhash@0.8:")
    depends_on("cuda@12:", when="+cuda", type=("build", "link", "run"))
    depends_on("hip +rocm", when="+rocm", type=("build", "link", "run"))
    depends_on("python@3.9:", when="+study", type="run")
    depends_on("py-matplotlib@3.5:", when="+study", type="run")

    def cmake_args(self):
        return [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("MINIFR_CUDA", "cuda"),
            self.define_from_variant("MINIFR_HIP", "rocm"),
        ]

    def setup_run_environment(self, env):
        # Kernels are compiled at run time, so name the compiler that built the program.
        env.set("MINIFR_CC", self.spec["c"].package.cc)
