import pytest

from fsr_core.text.measures import Measure
from fsr_core.text.quantities import find_figures
from fsr_core.text.unit_labels import UnitLabel, read_unit_label
from fsr_core.text.words import plain


def quantities(text):
    figures = [figure for figure in find_figures(plain(text)) if figure.role == "quantity"]
    return [(pytest.approx(figure.number * figure.scale * (figure.sign or 1)), figure.unit) for figure in figures]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1.2bn, €450m and £3K", [(1.2e9, "$"), (4.5e8, "EUR"), (3e3, "GBP")]),
        ("6,4 billion euros; 1.234.567; 12 000", [(6.4e9, "EUR"), (1234567, ""), (12000, "")]),
        ("15-20% or $5 to 7 billion", [(0.15, "%"), (0.2, "%"), (5e9, "$"), (7e9, "$")]),
        ("−3.5 per cent, $(11) million, (8)%", [(-0.035, "%"), (-1.1e7, "$"), (-0.08, "%")]),
        ("80 bps; 1.4 percentage points", [(0.008, "points"), (0.014, "points")]),
        ("twenty-five percent of two hundred and fifty", [(0.25, "%"), (250, "")]),
        ("half a billion dollars", [(5e8, "$")]),
        ("一百五十亿美元，１００亿元，1亿2000万人", [(1.5e10, "USD"), (1e10, "CNY"), (1.2e8, "")]),
        ("百分之十二点五，七成，3个百分点", [(0.125, "%"), (0.7, "%"), (0.03, "points")]),
        ("到2020，15%", [(0.15, "%")]),
        ("$2020 million, 2000 employees, 1999元", [(2.02e9, "$"), (2000, ""), (1999, "CNY")]),
        ("Some 300 stores and a 450-store chain", [(300, ""), (450, "")]),
    ],
)
def test_reads_scale_unit_and_sign(text, expected):
    assert quantities(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "In 2023, on June 25, 2022, 27 October 2021, 2023-07-01 and in the 1970s",
        "Q3 FY23, 1H24, fiscal 2024 and the first nine months of 2019-20",
        "The 10-Q names iPhone 14, COVID-19, the S&P 500, H100, 5G, 3M and GPT-4.5",
        "Its 10-Qs, 10-Ks and 8-Ks cover 737s, A320s, 401(k)s and the 1990s",
        "Table 3, section 2.1 and the 21st century",
        "Three points matter: (1) price and (2) the 10-year yield",
        "21世纪的2024年3月5日，第三季度，表2显示三个方面十分重要，万一千万不要",
    ],
)
def test_dates_names_and_small_counts_are_not_quantities(text):
    assert quantities(text) == []


@pytest.mark.parametrize(
    ("text", "value", "unit", "measure"),
    [
        ("₹11.11 lakh crore", 11.11e12, "INR", ""),
        ("La empresa facturó 4.215 millones de euros", 4.215e9, "EUR", ""),
        ("Die Schulden betrugen 2,6 Billionen Euro", 2.6e12, "EUR", ""),
        ("Le déficit est de 154,0 Md€", 154e9, "EUR", ""),
        ("2兆3,400億円", 2.34e12, "JPY", ""),
        ("17조 6,400억 원", 17.64e12, "KRW", ""),
        ("Выручка выросла на 18%", 0.18, "%", ""),
        ("a dose of 40.000 IU", 40000, "", "IU"),
        ("2000 IU/day", 2000, "", "IU per day"),
        ("18·7", 18.7, "", ""),
        ("310.75-", -310.75, "", ""),
        ("△45", -45, "", ""),
        ("1.53E+04", 15300, "", ""),
        ("2.5 × 10⁸ cells", 2.5e8, "", ""),
        ("a week's supply (US$38)", 38, "USD", ""),
        ("18 maternal deaths for every 100,000 births", 18, "", "per 100000"),
        ("238 gCO2/kWh", 238, "", "g per kWh"),
        ("25(OH)D was 30 nmol/L", 30, "", "nmol per L"),
    ],
)
def test_reads_a_quantity_in_the_conventions_of_its_text(text, value, unit, measure):
    (figure,) = (figure for figure in find_figures(plain(text)) if figure.role == "quantity")
    assert (figure.value, figure.unit, str(figure.measure)) == (pytest.approx(value), unit, measure)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Kennzahlen in TEUR", UnitLabel((1e3,), "EUR")),
        ("As at 31 March, £'000", UnitLabel((1e3,), "GBP")),
        ("（単位：百万円）", UnitLabel((1e6,), "JPY")),
        ("Omzet (x € 1.000)", UnitLabel((1e3,), "EUR")),
        ("Dose (mg/kg)", UnitLabel(measure=Measure("mg", ("kg",)))),
        ("Change (bps)", UnitLabel(ratio=("points", 0.0001))),
        ("Plant and equipment (PP&E)", UnitLabel()),
        ("A year earlier", UnitLabel()),
        ("Sales rose $5 million, as millions of people came", UnitLabel()),
    ],
)
def test_reads_the_unit_that_a_label_gives_its_cells(label, expected):
    assert read_unit_label(plain(label)) == expected
