import pytest

from fsr_core.errors import FsrError
from fsr_core.tables.definitions import column_line, parse_column
from fsr_core.tables.formulas import check_formulas, computed
from fsr_core.tables.likeness import unlikenesses
from fsr_core.tables.table_file import Cell

QUARTER, NINE_MONTHS = "3 months ended June 30, 2031", "9 months ended June 30, 2031"


def cell(value, period=QUARTER, basis="Fares"):
    return Cell(status="found", value=value, period=period, basis=basis)


@pytest.mark.parametrize(
    ("formula", "a", "b", "status", "value"),
    [
        ("{A} / {B} [percent]", cell("$300 million"), cell("$1.2 billion"), "derived", "25.0%"),
        ("{A} / {B} - 1 [percent]", cell("$90 million"), cell("$100 million"), "derived", "-10.0%"),
        ("{A} - {B}", cell("€1,250 million"), cell("€400 million"), "derived", "€850 million"),
        ("{A} / {B}", cell("$900 million"), cell("$400 million"), "derived", "2.25"),
        ("{A} - {B}", cell("12.5%"), cell("10%"), "derived", "2.5 percentage points"),
        ("{A} / {B}", cell("$300 million"), cell("$900 million", NINE_MONTHS), "doubtful", "0.3333"),
        ("{A} / {B}", cell("$300 million"), cell("€100 million"), "doubtful", "3"),
        ("{A} / {B}", cell("5 mg"), cell("5 g"), "doubtful", "1"),
        ("{A} / {B}", cell("$3"), cell("$0"), "open", ""),
        ("{A} / {B}", cell("$3"), Cell(), "open", ""),
    ],
)
def test_a_formula_is_computed_in_full_and_doubts_unlike_inputs(formula, a, b, status, value):
    result = computed(parse_column(f"C = {formula}"), {"a": a, "b": b})
    assert (result.status, result.value) == (status, value)


@pytest.mark.parametrize("formula", ["{C} + 1", "{B} * 2", "{A} {A}", "{A} + __import__('os')", "{T} * 2"])
def test_a_formula_that_cannot_work_is_refused(formula):
    with pytest.raises(FsrError, match="“C”"):
        check_formulas(list(map(parse_column, ["A", "T [text]", f"C = {formula}", "B"])))


@pytest.mark.parametrize(
    "line", ["Is n = 40 enough?", "Fares = What were fares? [figure]", "Effect [up | down]", "C = {A} / {B} [percent]"]
)
def test_a_column_reads_back_from_its_line(line):
    assert column_line(parse_column(line)) == line


@pytest.mark.parametrize(
    ("other", "respects"),
    [
        (cell("$9 billion"), []),
        (cell("$9 million", "Three Months Ended July 1, 2031"), ["period"]),
        (cell("$9 million", NINE_MONTHS), ["length of period"]),
        (cell("€9 million"), ["currency"]),
        (cell("9%"), ["unit"]),
        (cell("$9 million", basis="Fares and freight"), ["definition"]),
    ],
)
def test_a_column_says_how_its_cells_differ(other, respects):
    assert [found.respect for found in unlikenesses({"A": cell("$5 million"), "B": other})] == respects
