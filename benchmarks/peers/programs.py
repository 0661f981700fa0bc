"""Finds our programs and data, in a checkout or in the package."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def find_program(name: str) -> str:
    for folder in (ROOT / "build", ROOT.parent.parent / "bin"):
        if (folder / name).is_file():
            return str(folder / name)
    raise SystemExit(f"{name} is not built; run make")
