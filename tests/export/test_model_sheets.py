import io
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pytest

from fsr_core.export.formats import export, export_table
from fsr_core.research.tables.corrections import correct
from fsr_core.tables.view import view
from tests.support.ferry_lines import ferry_lines, filled, report_with

COLUMNS = ["Revenue", "Spending = Capital spending in the quarter", "Share = {Spending} / {Revenue} [percent]"]
TABLE = """*Sales in billions of dollars*

| Line | Now | Before | Growth |
|---|---|---|---|
| Skerry | 1.2 [S2.2] | 0.95 [S2.2] | 28.6% [S2.2 = 1222/950 - 1] |
| Tern | 2.2 [S4.2] | – | 13.9% [S4.2 = 2222/1950 - 1] |
"""


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def table_workbook():
    workspace = ferry_lines()
    filled(workspace, ["Skerry", "Tern"], COLUMNS)
    return opened(export_table(workspace, "xlsx", "Peers"))


def test_a_table_is_the_first_sheet_with_numbers_formulas_dates_and_each_cells_origin():
    book = table_workbook()
    sheet = book.worksheets[0]
    assert [cell.value for cell in sheet[2]] == ["Skerry", 1222, "=Inputs!A2 - Inputs!A3", "=C2 / B2"]
    assert [cell.value for cell in book["Inputs"]["A"][1:3]] == [95, 40]
    assert "Tern quarterly report 2.md" in sheet["B3"].comment.text
    assert "| Net sales | $2,222 | $1,950 |" in sheet["B3"].comment.text
    assert book["Evidence"]["F2"].value == datetime(2031, 6, 30)


def test_a_reports_own_table_has_unrounded_inputs_live_formulas_and_only_each_cells_own_source():
    sheet = opened(export(report_with(TABLE), "xlsx")).worksheets[0]
    assert [cell.value for cell in sheet[4]][:4] == ["Skerry", 1.222, 0.95, "=B4 / C4 - 1"]
    assert "Inputs!" in sheet["D5"].value
    assert all("Skerry" not in cell.comment.text for cell in sheet[5] if cell.comment)


def test_text_never_becomes_a_formula_and_a_date_is_a_date():
    workspace = ferry_lines()
    filled(workspace, ["=HYPERLINK(1)", "Tern"], ["@SUM(A1) [text]"])
    shown = view(workspace, "Peers")
    for row, value in zip(shown.rows, ["=1+1", "March 3, 2031"], strict=True):
        correct(workspace, "Peers", row.stored, shown.columns[0], value)
    book = opened(export_table(workspace, "xlsx", "Peers"))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "d", "n"}
    assert (book.worksheets[0]["B2"].value, book.worksheets[0]["B3"].value) == ("=1+1", datetime(2031, 3, 3))


@pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")
def test_libreoffice_carries_a_changed_input_through_the_model(tmp_path):
    book = table_workbook()
    book["Inputs"]["A2"] = 105
    # This library saves no results, so every value below is LibreOffice's own.
    book.save(tmp_path / "model.xlsx")
    command = ["localc", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", tmp_path / "out", tmp_path / "model.xlsx"], check=True, capture_output=True)
    sheet = opened((tmp_path / "out/model.xlsx").read_bytes(), data_only=True).worksheets[0]
    assert [cell.value for row in sheet["C2:D3"] for cell in row] == pytest.approx([65, 65 / 1222, 55, 55 / 2222])
