"""A report's language, and the words that code writes in it."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from fsr_core.text.languages import language_of


class Labels(BaseModel):
    code: str
    names: list[str]
    takeaways: str
    contents: str
    references: str
    limits: str
    table: str
    archived: str
    digest: str
    part_digest: str
    cut_short: str
    nothing: str
    outdated: str
    analysts_notes: str
    workings: str
    not_drawn: str
    quote: str
    page: tuple[str, str]
    slide: tuple[str, str]
    not_found: str
    open: str
    unread: str
    many_unread: str
    conflict: str
    one_source: str
    old_sources: str
    all_old: str
    withheld: str
    failing: str
    unlike: str
    findings: str
    undated: str
    selected_rows: str
    closest: str


def labels_for(language: str, sample: str) -> Labels:
    """For the language that is named, or else the one that `sample` is written in. English when it is not known."""
    known, name = _languages(), language.strip().lower() or language_of(sample)
    named = (one for one in known if name.split("-")[0] == one.code or any(word in name for word in one.names))
    return next(named, known[0])


@cache
def _languages() -> list[Labels]:
    table = tomllib.loads(files(__package__).joinpath("labels.toml").read_text(encoding="utf-8"))
    return [Labels(code=code, **words) for code, words in table.items()]
