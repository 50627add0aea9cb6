"""`minifr layout`. Its GPU backends need no device, and fix the width on any processor."""

import json
import re

import pytest


def arguments(layout, elements=1000, points=64, variables=5):
    return ["layout", layout, "--elements", elements, "--points", points, "--variables", variables]


def facts(minifr, *words):
    return json.loads(minifr(*words, "--json").stdout)


@pytest.mark.parametrize("backend", ["openmp", "cuda", "hip"])
def test_a_scalar_is_padded_to_whole_blocks(minifr, backend):
    found = facts(minifr, *arguments("aosoa:8:16", 52547, 1, 1), "-b", backend, "--at", "52546,0,0")
    keys = ("k", "block", "blocks", "padded_elements", "offset")
    assert [found[key] for key in keys] == [8, 16, 3285, 52560, 52546]


def test_k_defaults_to_the_warp(minifr):
    assert [facts(minifr, *arguments("aosoa"), "-b", b)["k"] for b in ("cuda", "hip")] == [32, 64]


# Element 77, point 3, variable 2. One block is 33 warps of elements, as 32 would be a power of two.
OFFSETS = {
    "aos": (77 * 64 + 3) * 5 + 2,
    "soa": (3 * 5 + 2) * 1056 + 77,
    "element": (77 * 5 + 2) * 64 + 3,
    "aosoa:8": ((9 * 64 + 3) * 5 + 2) * 8 + 5,
    "aosoa:2:6": (((12 * 64 + 3) * 3 + 2) * 5 + 2) * 2 + 1,
    "aosoa:32:all": ((3 * 33 + 2) * 5 + 2) * 32 + 13,
}


@pytest.mark.parametrize("layout", OFFSETS)
def test_offset_formula_and_picture_agree(minifr, layout):
    words = [*arguments(layout), "-b", "cuda", "--at", "77,3,2"]
    found = facts(minifr, *words)
    assert found["offset"] == OFFSETS[layout]

    def formula(e, p, v):
        return eval(found["formula"].replace("/", "//"), {"e": e, "p": p, "v": v})

    text = minifr(*words).stdout
    assert "[77,3,2]" in text
    rows = re.findall(r"^ +(\d+) +(\[?\d+,.*)$", text, re.MULTILINE)
    assert len(rows) > 6
    for start, row in rows:
        for offset, cell in enumerate(row.split(), int(start)):
            assert cell == "pad" or formula(*map(int, cell.strip("[]").split(","))) == offset


# A block of threads takes four elements of 64 points.
@pytest.mark.parametrize(
    ("layout", "sectors", "by_element", "thread"),
    [
        ("aosoa:32", 8, 8, 3 * 4 + 1),
        ("soa", 8, 8, 3 * 4 + 1),
        ("aosoa:2", 16, 16, 3 * 4 + 1),
        ("element", 8, 32, 64 + 3),
        ("aos", 8, 32, 64 + 3 * 5 + 2),
    ],
)
def test_warp_accesses(minifr, layout, sectors, by_element, thread):
    found = facts(minifr, *arguments(layout), "-b", "cuda", "--at", "77,3,2")
    assert (found["sectors_per_warp_access"], found["least_sectors"]) == (sectors, 8)
    assert found["coalesced"] == (sectors == 8)
    assert found["sectors_with_thread_per_element"] == by_element
    assert [found[key] for key in ("thread_block", "lane", "thread")] == [19, 1, thread]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_simd_loads(minifr, precision):
    def loads(layout):
        found = facts(minifr, *arguments(layout), "--precision", precision, "--at", "77,3,2")
        assert (found["batch"], found["lane"]) == divmod(77, found["width"])
        keys = ("cache_lines_per_vector", "cache_lines_per_load", "loads_per_vector", "transposed")
        return [found[key] for key in keys]

    lanes = facts(minifr, *arguments("aosoa"), "--precision", precision)["k"]
    assert loads("aosoa") == loads("soa") == [1, 1, 1, False]
    assert loads("aos") == [lanes, 1, 1, True]
    assert loads("aosoa:1:all")[1:] == [1, lanes, False]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--at", "1000,0,0"], "the element must be from 0 to 999"),
        (["--at", "0,64,0"], "the point must be from 0 to 63"),
        (["--at", "0,0,-1"], "the variable must be from 0 to 4"),
        (["--at", "99999999999999999999,0,0"], "the element must be from 0 to 999"),
        (["--at", "1,2"], "expected ELEMENT,POINT,VARIABLE"),
        (["--at", "1,2,3,4"], "expected ELEMENT,POINT,VARIABLE"),
        (["--elements", 0], "1 or more"),
        (["--elements", 2**32], "from 1 to 2000000000"),
        (["--points", 2**30], "--points times --variables must be from 1 to"),
    ],
)
def test_bad_input(minifr, words, message):
    result = minifr(*arguments("aos"), *words, status=2)
    assert message in result.stderr
    assert not result.stdout
