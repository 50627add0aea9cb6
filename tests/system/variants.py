"""Configs made from the reference cases. They keep the physics, so they share cached kernels."""

import re
from pathlib import Path

import support


def write_variant(folder, name, added="", without=("soln-plugin",)):
    """Writes case.ini: a reference case, less the sections whose names start with any of `without`,
    plus the text `added`. Returns the mesh and the config."""
    mesh, config = support.reference_files(name)
    sections = re.split(r"(?m)^(?=\[)", config.read_text())
    kept = "".join(section for section in sections if not section[1:].startswith(tuple(without)))
    path = Path(folder) / "case.ini"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{kept}\n{added}\n")
    return mesh, path


def csv_texts(folder):
    """{name: text} of the CSV files in a folder, for comparing every digit."""
    texts = {path.name: path.read_text() for path in Path(folder).glob("*.csv")}
    assert texts, f"no CSV files in {folder}"
    return texts
