import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fsr_core.retrieval.readers.office.number_formats import displayed

ACCOUNTS = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
BY_SIZE = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (468900, "#,##0.0,", "468.9"),
        (2_450_000, '"$"0.0,,"m"', "$2.5m"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1234.5, "[$CHF-807] #,##0", "CHF 1,235"),
        (-1234.5, ACCOUNTS, "$(1,234.50)"),
        (0, ACCOUNTS, "$-"),
        (-5, "0;[Red]0", "-5"),
        (-0.001, "0.0", "0.0"),
        (0.125, "0.0%", "12.5%"),
        (12.5, '0.0"%"', "12.5%"),
        (-0.04, "+0%;-0%", "-4%"),
        (3.2, "0.0x", "3.2x"),
        (2_500_000, BY_SIZE, "2.5M"),
        (-12, BY_SIZE, "-12"),
        (0.00012, "0.00E+00", "1.20E-4"),
        (1.5, "# ?/?", "1.5"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (0.5, "#.00", "0.50"),
        (2024, '"FY"0', "FY2024"),
        (7, 'General" days"', "7 days"),
        (7, "@", "7"),
        (45322, "dd/mm/yy", "2024-01-31"),
        (45322, "[$-409]mmm\\-yy;@", "Jan 2024"),
        (45322, '"FY"yy', "FY2024"),
        (45322.5, "m/d/yy h:mm AM/PM", "2024-01-31 12:00"),
        (1.25, "[h]:mm", "30:00"),
        (390, ";;;", ""),
    ],
)
def test_a_number_reads_as_it_is_displayed(value, code, shown):
    assert displayed(value, code) == shown


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.text('0#?,.%;"[]\\E+-/ymdhs@<=1', max_size=9))
@example(2e303, "d")
def test_no_format_code_fails(value, code):
    assert isinstance(displayed(value, code), str)
