"""Ready-made shapes for a report."""

import tomllib
from importlib.resources import files

from pydantic import BaseModel


class Template(BaseModel):
    """Values for the settings of the same names."""

    headings: tuple[str, ...]
    instructions: str


def templates() -> dict[str, Template]:
    text = files(__package__).joinpath("templates.toml").read_text(encoding="utf-8")
    return {name: Template(**values) for name, values in tomllib.loads(text).items()}
