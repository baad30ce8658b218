import random

import pytest

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claims
from fsr_core.citations.rules.arithmetic import calculate

EVIDENCE = {
    "S1.1": """(in millions)
|  | Three Months Ended October 28, 2023 | Three Months Ended October 29, 2022 | Nine Months Ended October 28, 2023 |
|---|---|---|---|
| Revenue | $6,300 | $4,000 | $17,100 |
| Costs | 2,202 | 2,000 | 6,400 |""",
    "S2.1": "(in millions)\n|  | Nine Months Ended October 28, 2023 |\n|---|---|\n| Buybacks | $950 |",
}


def check(header, *rows, evidence=EVIDENCE):
    lines = ["*In $ millions*\n", header, "|---" * (header.count("|") - 1) + "|", *rows]
    return check_claims(split_claims("\n".join(lines)), evidence)[-1]


def test_a_cell_answers_to_its_own_arithmetic_and_not_to_its_neighbours():
    row = "| Growth | {} [S1.1 = 6300/4000-1] | {} [S1.1 = 2202/2000-1] |"
    right, swapped = (
        check("| | Revenue | Costs |", row.format(*cells)) for cells in (("57.5%", "10.1%"), ("10.1%", "57.5%"))
    )
    assert [(working.position, working.arithmetic) for working in right.workings] == [
        (1, "6300/4000-1"),
        (2, "2202/2000-1"),
    ]
    assert (swapped.outcome, swapped.failed_cells) == ("fail", (1, 2))
    assert "which is 57.5" in swapped.reasons[0]


def test_a_figure_that_the_passage_holds_must_still_be_what_its_arithmetic_gives():
    assert check("| | Amount |", "| Revenue | 4,000 [S1.1 = 6300 - 2202] |").failed_cells == (1,)


def test_a_cell_answers_to_its_own_citation():
    finding = check("| | Revenue | Buybacks |", "| Latest | 6,300 [S2.1] | 950 [S1.1] |")
    assert finding.failed_cells == (1, 2)


@pytest.mark.parametrize("names", [("Q3 FY24", "Q3 FY23"), ("This year", "Prior year"), ("2023", "2022")])
def test_this_years_and_last_years_figures_may_not_be_swapped_whatever_the_years_are_called(names):
    header = "| | {} | {} |".format(*names)
    assert check(header, "| Revenue [S1.1] | 6,300 | 4,000 |").reasons == ()
    assert "period" in check(header, "| Revenue [S1.1] | 4,000 | 6,300 |").reasons[0]


def test_years_that_run_down_the_rows_may_not_be_swapped():
    assert check("| | Revenue [S1.1] |", "| FY25 | 6,300 |", "| FY24 | 4,000 |").reasons != ()
    assert check("| | Revenue [S1.1] |", "| Latest | 6,300 |", "| A year earlier | 4,000 |").reasons == ()
    assert check("| | Revenue [S1.1] |", "| Latest | 4,000 |", "| A year earlier | 6,300 |").outcome == "suspect"


@pytest.mark.parametrize("row", ["| Revenue [S1.1] | 17,100 |", "| Buybacks [S2.1] | 950 |"])
def test_a_nine_month_figure_may_not_stand_under_a_quarters_heading(row):
    assert check("| | Nine months |", row).reasons == ()
    assert "another period" in check("| | Third quarter |", row).reasons[0]


def test_a_column_of_rates_keeps_its_tables_scale():
    assert check("| | Per week |", "| Revenue | 485 [S1.1 = 6300/13] |").reasons == ()


FORMS = [
    "{a}/{b}",
    "{a}/(({b}+{c})/2)",
    "({a}+{c})/{b}",
    "{a}/{b}-1",
    "({a}-{b})/{b}*100",
    "{a}/{b}*365",
    "{a}+{b}-{c}",
]
UNIT_LINES = ["(in millions)", "(in thousands, except per share data)", "€ bn", ""]


@pytest.mark.parametrize("seed", range(150))
def test_right_arithmetic_is_never_rejected_and_wrong_arithmetic_is(seed):
    chance = random.Random(seed)
    numbers = dict(zip("abc", chance.sample(range(120, 40_000), 3), strict=True))
    unit_line, form = chance.choice(UNIT_LINES), chance.choice(FORMS)
    is_amount = "/" not in form
    # A table that was cut from its unit line has no scale of its own.
    lines = [unit_line if is_amount or chance.random() < 0.7 else "" for _ in numbers]
    evidence = {
        f"S{n + 1}.1": f"{lines[n]}\n|  | 2023 |\n|---|---|\n| Item {name} | {number:,} |"
        for n, (name, number) in enumerate(numbers.items())
    }
    expression = form.format(**{name: chance.choice([str(n), f"{n:,}"]) for name, n in numbers.items()})
    value, suffix = calculate(expression), "" if is_amount else " days" if "365" in form else chance.choice(["", "x"])
    if form.endswith(("-1", "*100")):
        value, suffix = value * (100 if form.endswith("-1") else 1), "%"
    decimals = 0 if is_amount else chance.choice([1, 2]) + 2 * (abs(value) < 1)

    def outcome(number):
        cell = f"{number:,.{decimals}f}{suffix} [S1.1, S2.1, S3.1 = {expression}]"
        texts = [f"*Figures {unit_line}*\n\n| | Value |\n|---|---|\n| Measure | {cell} |"] + [f"It was {cell}."] * (
            not is_amount
        )
        return {check_claims(split_claims(text), evidence)[-1].outcome for text in texts}

    assert outcome(value) == {"pass"}
    assert outcome(value * 1.37) == {"fail"}
