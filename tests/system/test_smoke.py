"""A few small runs through every module, which CI also makes under the sanitizers."""

import pytest

import support


@pytest.mark.parametrize("name", ["boundaries/cylinder-quad-p3", "periodic/euler-hex-p1"])
def test_reference_case_on_three_ranks(tmp_path, name):
    assert support.check_reference(tmp_path, name, ranks=3)["ranks"] == 3
