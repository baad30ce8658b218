import io
from datetime import datetime

import pytest
import xlsxwriter
import xlwt

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import read
from fsr_core.workspace.tables import Table

CSV = 'Region,Product,Revenue\nZürich,"Bolts, steel",1200\nMálaga,Nuts,980\n'
TABLE = Table((), ("Region", "Product", "Revenue"), (("Zürich", "Bolts, steel", "1200"), ("Málaga", "Nuts", "980")))
SEMICOLONS = "Region;Product;Revenue\nZürich;Bolts, steel;1200\nMálaga;Nuts;980\n"


def tables(data, name):
    return [Table.parse(passage.text) for passage in read(data, name).passages]


def workbook(fill):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        fill(book, book.add_worksheet("Sales"))
    return saved.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "A.CSV", "export"])
@pytest.mark.parametrize(
    "data",
    [
        *(CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace("\n", "\n,,\n\n").encode(),
        SEMICOLONS.encode(),
        f"sep=;\n{SEMICOLONS}".encode(),
        SEMICOLONS.replace(";", "\t").encode(),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(data, name):
    assert tables(data, name) == [TABLE]


@pytest.mark.parametrize(
    ("encoding", "cells"), [("gbk", ("地区", "收入", "北京")), ("shift_jis", ("地域", "売上", "東京"))]
)
def test_asian_encodings(encoding, cells):
    [table] = tables("{},{}\n{},120\n".format(*cells).encode(encoding), "a.csv")
    assert (*table.header, table.rows[0][0]) == cells


def test_every_passage_of_a_long_table_has_title_units_header_and_its_own_row_numbers():
    rows = "".join(f"Shop {n};{n},5\n" for n in range(5, 205))
    passages = read(f"Sales, by shop\n\nShop;Revenue\n;EUR\n{rows}".encode(), "a.csv").passages
    assert len(passages) > 3
    for passage in passages:
        table = Table.parse(passage.text)
        assert (table.lead, table.header) == (("Sales, by shop",), ("Shop", "Revenue EUR"))
        assert passage.where == f"rows {table.rows[0][0][5:]}-{table.rows[-1][0][5:]}"


def test_an_unclosed_quote_is_named():
    with pytest.raises(UnreadableError, match="row 2 is never closed"):
        read(b'a,b\n"x,1\ny,2\nz,3\n', "a.csv")


def test_a_workbook_shows_values_as_excel_does():
    def fill(book, sheet):
        sheet.merge_range("B2:C2", "2024")
        sheet.write_row("A3", ["Day", "Units", "Margin", "Sum"])
        sheet.write("A4", datetime(2024, 1, 31), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write("B4", 20_000_000_000_000_000)
        sheet.write("C4", 0.417, book.add_format({"num_format": "0.0%"}))
        sheet.write("D4", 0.1 + 0.2)
        book.add_worksheet("Old").hide()

    document = read(workbook(fill), "sales.csv")
    [passage] = document.passages
    assert (document.format, document.unread, passage.where) == ("xlsx", ("sheet Old (hidden)",), "sheet Sales, row 4")
    assert Table.parse(passage.text) == Table(
        (), ("Day", "2024 Units", "2024 Margin", "Sum"), (("2024-01-31", "20000000000000000", "41.7%", "0.3"),)
    )


def test_tables_below_and_beside_each_other_keep_their_own_headers():
    def fill(_, sheet):
        for corner, name in (("A", "Sales"), ("D", "Staff")):
            sheet.write_row(f"{corner}1", ["Region", name])
            sheet.write_row(f"{corner}2", ["North", 12])
        sheet.write_row("A4", ["Plant", "Output"])
        sheet.write_row("A5", ["Leeds", 7])

    headers = [table.header for table in tables(workbook(fill), "a.xlsx")]
    assert headers == [("Region", "Sales"), ("Plant", "Output"), ("Region", "Staff")]


def test_one_cell_in_a_far_corner_does_not_fill_the_memory():
    data = workbook(lambda _, sheet: [sheet.write("A1", "Near"), sheet.write("XFD1048576", "Far")])
    assert read(data, "a.xlsx").passages[0].text == "Near\nFar"


def test_an_xls_percentage_comes_as_excel_shows_it():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Margins")
    rows = [("Share", 0.417, "0.0%"), ("All", 1, "0%"), ("Typed", 12, '0"%"'), ("Ratio", 0.5, "0.00")]
    sheet.write(1, 1, "Item")
    sheet.write(1, 2, "Value")
    for y, (label, value, code) in enumerate(rows, 2):
        sheet.write(y, 1, label)
        sheet.write(y, 2, value, xlwt.easyxf(num_format_str=code))
    book.save(file := io.BytesIO())
    [passage] = read(file.getvalue(), "a.xls").passages
    assert [row[1] for row in Table.parse(passage.text).rows] == ["41.7%", "100%", "12%", "0.50"]


def test_what_a_sheet_does_not_show_is_left_out_and_named():
    def fill(book, sheet):
        for y, row in enumerate([("Line", "Floor", "2025"), ("Sales", 1, 740), ("Secret", 2, 3), ("Costs", 4, 590)]):
            sheet.write_row(y, 0, row)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
        looks = ({"font_strikeout": True}, {"num_format": ";;;"}, {"font_color": "white"})
        for y, look in enumerate(looks, 4):
            sheet.write(y, 2, 390, book.add_format(look))
        sheet.write_formula("C8", "=C2-C4", value="")
        raised, struck = book.add_format({"font_script": 1}), book.add_format({"font_strikeout": True})
        sheet.write_rich_string("C4", struck, "4", "590", raised, "2")

    document = read(workbook(fill), "a.xlsx")
    assert Table.parse(document.passages[0].text) == Table((), ("Line", "2025"), (("Sales", "740"), ("Costs", "590^2")))
    assert [notice.removeprefix("sheet Sales, ").partition(";")[0] for notice in document.unread] == [
        "row 3 (hidden)",
        "column B (hidden)",
        "2 cells, C4, C5 (struck-out text)",
        "2 cells, C6, C7 (hidden text)",
        "cell C8 (formula with no saved value",
    ]


def test_an_xls_is_read_in_the_same_way():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales")
    for y, label in enumerate(["Line", "Sales", "Secret", "Costs"]):
        sheet.write(y, 0, label)
    sheet.write(0, 1, "Amount")
    sheet.write(1, 1, 468900, xlwt.easyxf(num_format_str='"$"#,##0.0,'))
    sheet.row(2).hidden = True
    fonts = xlwt.easyfont("struck_out on"), xlwt.easyfont("escapement superscript")
    sheet.write_rich_text(3, 1, [("4", fonts[0]), "590", ("2", fonts[1])])
    book.save(file := io.BytesIO())
    document = read(file.getvalue(), "a.xls")
    assert Table.parse(document.passages[0].text).rows == (("Sales", "$468.9"), ("Costs", "590^2"))
    assert document.unread == ("sheet Sales, row 3 (hidden)", "sheet Sales, cell B4 (struck-out text)")


@pytest.mark.parametrize(
    ("second", "header"), [(",,Done", ("Item", "Cost", "State")), (",net,", ("Item", "Cost net", "State"))]
)
def test_words_without_a_label_join_the_header_only_above_amounts(second, header):
    (table,) = tables(f"Item,Cost,State\n{second}\nValve,20,Open\nPipe,30,Open\n".encode(), "a.csv")
    assert table.header == header
