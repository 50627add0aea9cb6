"""The parts of validation.md that are measured. Each lies between two comments that name it."""

import re
from collections.abc import Sequence
from pathlib import Path

from validation.runs import ValidationError


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def figure_path(docs: Path, name: str) -> Path:
    path = docs / "figures" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    return path


def publish(docs: Path, name: str, text: str) -> None:
    """Prints the part and puts it into the page."""
    print(f"{name}\n\n{text}\n", flush=True)
    page = docs / "validation.md"
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    part = re.compile(f"{re.escape(start)}.*?{re.escape(end)}", re.DOTALL)
    updated, count = part.subn(lambda _: f"{start}\n{text}\n\n{end}", page.read_text("utf-8"))
    if count != 1:
        raise ValidationError(f"{page} needs one {start} and one {end}")
    page.write_text(updated, "utf-8")
