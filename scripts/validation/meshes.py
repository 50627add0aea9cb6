"""Gmsh files of boxes whose cells are cut into triangles or tetrahedra."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Node = tuple[int, ...]  # indices into the grid
Element = tuple[Node, ...]

# Gmsh's element types, by dimension and number of vertices.
GMSH_TYPES = {(1, 2): 1, (2, 3): 2, (2, 4): 3, (3, 4): 4}


@dataclass(frozen=True)
class Box:
    """Its sides are named like those of miniFR's own boxes."""

    cells: tuple[int, ...]
    lower: float
    upper: float
    periodic: str = "xyz"

    def position(self, node: Node) -> list[float]:
        side = self.upper - self.lower
        inside = [self.lower + side * i / n for i, n in zip(node, self.cells, strict=True)]
        return [*inside, 0.0][:3]

    def side_name(self, axis: int, is_upper: bool) -> str:
        letter = "xyz"[axis]
        if letter in self.periodic:
            return f"periodic_{letter}_{'r' if is_upper else 'l'}"
        return letter + ("max" if is_upper else "min")


def simplices(corner: Node) -> Iterator[Element]:
    """Kuhn's triangulation: one simplex for each path of edges to the opposite corner."""
    for axes in itertools.permutations(range(len(corner))):
        path = [corner]
        for axis in axes:
            path.append(tuple(i + (d == axis) for d, i in enumerate(path[-1])))
        if sum(a > b for a, b in itertools.combinations(axes, 2)) % 2:
            path[0], path[1] = path[1], path[0]
        yield tuple(path)


def quad(corner: Node) -> Element:
    i, j = corner
    return (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)


def faces(element: Element) -> Iterator[Element]:
    dimensions = len(element[0])
    for first in range(len(element)):
        yield tuple(sorted((element * 2)[first : first + dimensions]))


def boundary_faces(box: Box, elements: Sequence[Element]) -> Iterator[tuple[str, Element]]:
    for face, uses in Counter(face for element in elements for face in faces(element)).items():
        if uses == 1:
            axis = next(d for d in range(len(box.cells)) if len({node[d] for node in face}) == 1)
            yield box.side_name(axis, face[0][axis] > 0), face


def section(name: str, lines: Sequence[str]) -> str:
    return "\n".join([f"${name}", str(len(lines)), *lines, f"$End{name}", ""])


def write_simplex_mesh(
    path: Path, box: Box, is_cut: Callable[[Node], bool] = lambda _: True
) -> None:
    """In 2D, the cells for which `is_cut` is false stay quads."""
    dimensions = len(box.cells)
    elements = [
        element
        for corner in itertools.product(*map(range, box.cells))
        for element in (simplices(corner) if is_cut(corner) else [quad(corner)])
    ]
    members = [(dimensions - 1, name, face) for name, face in boundary_faces(box, elements)]
    members += [(dimensions, "fluid", element) for element in elements]
    groups = {group: tag for tag, group in enumerate(sorted({m[:2] for m in members}), 1)}
    grid = itertools.product(*(range(n + 1) for n in box.cells))
    nodes = {node: tag for tag, node in enumerate(grid, 1)}

    def record(number: int, dimension: int, name: str, element: Element) -> str:
        group = groups[dimension, name]
        head = [number, GMSH_TYPES[dimension, len(element)], 2, group, group]
        return " ".join(map(str, head + [nodes[node] for node in element]))

    path.write_text(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
        + section("PhysicalNames", [f'{d} {tag} "{name}"' for (d, name), tag in groups.items()])
        + section("Nodes", [" ".join(map(str, [t, *box.position(n)])) for n, t in nodes.items()])
        + section("Elements", [record(number, *m) for number, m in enumerate(members, 1)])
    )
