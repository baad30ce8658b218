"""Columns that a model proposes from a sentence."""

import re
from collections.abc import Sequence

from fsr_core.errors import CapReachedError, FsrError
from fsr_core.react.tools import Finished
from fsr_core.research.agents.briefings import blocks
from fsr_core.research.agents.catalogue import catalogue
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.tables.definitions import column_line, parse_column
from fsr_core.tables.formulas import check_formulas
from fsr_core.tables.table_file import Column
from fsr_core.workspace.workspace import Workspace


def propose_columns(
    workspace: Workspace, wish: str, credentials: Credentials, backbone: str | None, have: Sequence[Column] = ()
) -> list[Column]:
    """To go after the columns in `have`. Nothing is saved."""
    if not any(map(str.isalnum, wish)):
        raise FsrError("Say in a sentence what you want to compare.")
    settings = workspace.settings.changed(builder=backbone or workspace.settings.builder)
    run = Run(workspace, credentials, settings, heeds_stop=False)
    if run.settings.builder == EXTRACTIVE:
        raise FsrError("Only a model can propose columns. Choose one, or write the columns yourself.")

    def briefing(tokens: int) -> str:
        sources = catalogue(workspace, min(tokens // 2, 1000))
        return blocks(("sources", sources), ("columns_so_far", "\n".join(map(column_line, have))), ("analyst", wish))

    def take(reply: str) -> str | Finished:
        lines = [re.sub(r"^(?:[-*]|\d+\.) ", "", line.strip("` ")) for line in reply.splitlines() if "=" in line]
        try:
            check_formulas([*have, *(columns := list(map(parse_column, lines)))])
        except FsrError as error:
            return f"{error} Send all the lines again."
        return Finished(columns) if columns else "Reply with one line a column, as `Name = Question? [kind]`."

    try:
        ending = converse(run, "builder", "table-columns", prompt("table_columns"), briefing, on_text=take, max_turns=3)
    except CapReachedError as cap:
        raise FsrError(f"{cap} Raise the cap to go on.") from None
    if not ending.value:
        raise FsrError("The model proposed no usable columns. Try other words, or write the columns yourself.")
    return list(ending.value)
