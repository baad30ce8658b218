"""`fsr table`."""

import json
import sys
from argparse import Namespace

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fsr_core.citations.markers import source_of
from fsr_core.cli.display import EXIT_CODES, printable
from fsr_core.cli.options import credentials_in, given_settings
from fsr_core.errors import FsrError
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.tables import filling, proposing
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.tables import editing, store
from fsr_core.tables.definitions import column_line, parse_column, parse_row
from fsr_core.tables.figures import figure_in
from fsr_core.tables.formulas import value_of
from fsr_core.tables.table_file import Cell
from fsr_core.tables.view import TableView, view
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace, table_path


def table(arguments: Namespace) -> int:
    workspace, name = Workspace(arguments.workspace), arguments.name
    credentials = _define(workspace, arguments)
    settings, tasks = filling.settings_of(workspace, store.load(workspace, name)), filling.due(workspace, name)
    if tasks and (settings.builder != EXTRACTIVE or arguments.estimate):
        expected, cells = filling.estimate_fill(settings, tasks), sum(len(task.columns) for task in tasks)
        cost = "no known price" if expected.cost is None else f"${expected.cost:.2f}"
        print(f"Estimate for {cells} cells: about {expected.seconds:.0f} s, {cost}.", file=sys.stderr)
    if arguments.estimate:
        return 0
    ending, shown = filling.fill(workspace, name, credentials), view(workspace, name)
    _print_json(workspace, shown) if arguments.json else _print_table(shown)
    for column, warnings in zip(shown.columns, shown.warnings, strict=True):
        for warning in warnings:
            print(printable(f"{column.name}: {warning}"), file=sys.stderr)
    print(f"{ending.message}\n{workspace.root / table_path(name)}", file=sys.stderr)
    return EXIT_CODES.get(ending.state, 0)


def _define(workspace: Workspace, arguments: Namespace) -> Credentials:
    """Everything is checked before anything is changed."""
    name, backbone = arguments.name, arguments.backbone
    caps = {key: value for key, value in given_settings(arguments).items() if key not in ("builder", "writer")}
    credentials = credentials_in(workspace, arguments.base_url)
    open_backbones(workspace.settings.changed(**caps, builder=backbone or EXTRACTIVE, writer=EXTRACTIVE), credentials)
    rows = editing.each_source(workspace) if arguments.each_source else list(map(parse_row, arguments.row))
    columns = list(map(parse_column, arguments.column))
    if arguments.propose:
        columns += (proposed := proposing.propose_columns(workspace, arguments.propose, credentials, backbone, columns))
        print(printable("\n  ".join(["Proposed:", *map(column_line, proposed)])), file=sys.stderr)
    if not (rows and columns) and not store.exists(workspace, name):
        raise FsrError("A new table needs rows (--each-source or --row) and at least one --column.")
    editing.extend(workspace, name, rows, columns, backbone)
    if arguments.again:
        editing.try_again(workspace, name)
    if caps:
        workspace.change(name=None, **caps)
    if arguments.base_url:
        catalog.register(workspace, base_url=arguments.base_url)
    return credentials


def _print_json(workspace: Workspace, shown: TableView) -> None:
    for row in shown.rows:
        for column, cell, warnings in zip(shown.columns, row.cells, shown.warnings, strict=True):
            cited = workspace.sources.get(source_of(cell.passages[0])) if cell.value and cell.passages else None
            source, figure = row.source or cited, figure_in(cell.value)
            line = {
                "row": row.name,
                "file": source and (source.filename or source.url),
                "column": column.name,
                "status": cell.status,
                "value": cell.value or None,
                "passages": cell.passages,
                "number": value_of(cell),
                "unit": figure and (figure.currency or figure.unit),
                **cell.model_dump(include={"period", "basis", "arithmetic", "remark", "searched"}),
                "differs_in": [warning.respect for warning in warnings],
            }
            print(json.dumps(line))


def _print_table(shown: TableView) -> None:
    grid = Table()
    for heading in ("", *(column.name for column in shown.columns)):
        grid.add_column(Text(printable(heading)), overflow="fold")
    for row in shown.rows:
        cells = (_shown(cell, shown.value(cell, number)) for number, cell in enumerate(row.cells))
        grid.add_row(*(Text(printable(text)) for text in (row.name, *cells)))
    Console(width=None if sys.stdout.isatty() else 1000).print(grid)


def _shown(cell: Cell, value: str) -> str:
    if not value:
        return "not found" if cell.searched else "open"
    return f"{value}{' (doubtful)' * (cell.status == 'doubtful')} [{', '.join(cell.passages)}]".removesuffix(" []")
