"""Help, the version, and mistakes in a command line: each is printed once."""

import re

import pytest


def test_help_is_printed_by_one_rank(minifr):
    overview = minifr("--help", ranks=2).stdout
    assert overview.count("Usage:") == 1
    assert " ".join(re.findall(r"^  (\w+)  ", overview, re.MULTILINE)) == (
        "run restart bench check precompile import partition export diff layout info"
    )


def test_a_command_lists_its_own_options(minifr):
    text = minifr("diff", "--help").stdout
    assert text.startswith("Usage: minifr diff A.pyfrs B.pyfrs [OPTIONS]\n")
    assert re.findall(r"--[a-z]+", text) == ["--tolerance", "--quiet", "--help"]


def test_version(minifr):
    assert re.fullmatch(r"miniFR \d+\.\d+\.\d+.*\n", minifr("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "ranks", "message"),
    [
        ([], 1, "no command given; see minifr --help"),
        (["restrat"], 3, "unknown command 'restrat'; did you mean restart?"),
    ],
)
def test_bad_usage(minifr, arguments, ranks, message):
    done = minifr(*arguments, ranks=ranks, status=2)
    assert re.findall(r"^minifr: .*", done.stderr, re.MULTILINE) == [f"minifr: error: {message}"]
    assert done.stdout == ""
