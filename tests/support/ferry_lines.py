"""Fictional quarterly reports of two ferry lines, whose calendars and wording differ."""

from datetime import date

from fsr_core.research.collecting import create_collection
from fsr_core.research.tables.filling import fill
from fsr_core.tables import editing
from fsr_core.tables.definitions import parse_column, parse_row
from fsr_core.tables.view import view
from fsr_core.workspace import catalog
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.profiles.profile import ReportingPeriod
from fsr_core.workspace.workspace import Workspace
from tests.support.filings import add

ENDS = {"Skerry": {1: (3, 31), 2: (6, 30), 3: (9, 30)}, "Tern": {1: (4, 1), 2: (7, 1), 3: (9, 30)}}
WORDS = {"Skerry": ("Revenue", "$", 1000), "Tern": ("Net sales", "$", 2000)}
LENGTHS = {1: "Three", 2: "Six", 3: "Nine"}


def report_text(name, quarter, extra=0):
    """Sales are the base plus 111 a quarter. Spending on vessels is 40, 55 and 70, given only for the year to date."""
    (label, sign, base), day = WORDS[name], f"{date(2031, *ENDS[name][quarter]):%B} {ENDS[name][quarter][1]}"
    sales, spent = base + 111 * quarter + extra, (40, 95, 165)[quarter - 1]

    def header(length):
        return f"| | {length} Months Ended {day}, 2031 | {length} Months Ended {day}, 2030 |\n|---|---|---|\n"

    return (
        f"# {name} quarterly report {quarter}\n\n## Outlook\n\n{name} raised its outlook after a calm summer.\n\n"
        f"## Statements of Operations\n\n(In millions)\n\n{header('Three')}"
        f"| {label} | {sign}{sales:,} | {sign}{base - 50:,} |\n| Berth and harbour dues | {300 + quarter} | 290 |\n"
        f"| Operating income | {217 + quarter} | 180 |\n\n"
        f"## Balance Sheets\n\n(In millions)\n\n| | {day}, 2031 | December 31, 2030 |\n|---|---|---|\n"
        f"| Inventories | {sign}{80 + quarter} | {sign}77 |\n\n"
        f"## Statements of Cash Flows\n\n(In millions)\n\n{header(LENGTHS[quarter])}"
        f"| Changes in working capital: | | |\n| Inventories | {sign}(4) | {sign}(6) |\n"
        f"| Net cash provided by operating activities | {500 * quarter} | {450 * quarter} |\n"
        f"| Purchases of property and equipment | ({spent}) | ({31 * quarter}) |\n"
        "| Cash paid for interest | 12 | 11 |\n\n"
        f"## Northern routes\n\n(In millions)\n\n{header('Three')}| {label} | {sign}333 | {sign}322 |\n"
    )


def add_quarter(workspace, name, quarter, extra=0):
    period = ReportingPeriod(end=date(2031, *ENDS[name][quarter]), months=3, fiscal_year=2031, quarter=quarter)
    about = {"subject": f"{name} Lines Ltd", "names": (name,), "kind": "quarterly report", "period": period}
    return add(workspace, report_text(name, quarter, extra), **about)


def ferry_lines(quarters=(1, 2), workspace=None):
    workspace = workspace or create_collection("Ferries")
    for name in ENDS:
        for quarter in quarters:
            add_quarter(workspace, name, quarter)
    return workspace


def filled(workspace, rows=(), columns=(), credentials=None, backbone=None):
    """The table `Peers`, extended and filled, as each row's cells by the row's name."""
    editing.extend(workspace, "Peers", list(map(parse_row, rows)), list(map(parse_column, columns)), backbone)
    fill(workspace, "Peers", credentials)
    return cells_of(workspace)


def cells_of(workspace):
    return {row.name: row.cells for row in view(workspace, "Peers").rows}


def values(rows):
    return {name: [cell.value for cell in cells] for name, cells in rows.items()}


def report_with(section, columns=()):
    """A research on the ferry lines with one section, and with these columns in the table `Peers`."""
    workspace = ferry_lines(
        workspace=Workspace.create(catalog.new_folder("ferries"), "How do the ferry lines compare?")
    )
    if columns:
        filled(workspace, ["Skerry", "Tern"], columns)
    report = workspace.report()
    report.save_outline(Outline("Ferries", "", (Section("Peers"),)), replaces=None)
    workspace.files.save(report.section_path(report.outline().sections[0].id), section, replaces=None)
    return workspace
