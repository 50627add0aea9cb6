import functools
import sys

import pytest

pytest.register_assert_rewrite("support")

import support  # noqa: E402

sys.path.insert(0, str(support.ROOT / "scripts"))


@pytest.fixture
def minifr(tmp_path):
    """`support.run` in the test's scratch folder: minifr("run", mesh, case, ranks=3, status=2)."""
    return functools.partial(support.run, tmp_path)
