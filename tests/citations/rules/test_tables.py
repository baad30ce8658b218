import pytest

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claim, check_claims, check_text
from fsr_core.citations.rules.arithmetic import calculate


def row_findings(table, evidence):
    claims = split_claims(table)
    return [found for claim, found in zip(claims, check_claims(claims, evidence), strict=True) if claim.kind == "row"]


@pytest.mark.parametrize(("change", "outcome"), [("+41.2%", "pass"), ("+14.2%", "fail"), ("-41.2%", "suspect")])
def test_a_column_of_changes_is_recomputed_from_the_row_above(change, outcome):
    evidence = {
        "S1.1": "Sales were $82,959 million to June 25, 2022.",
        "S2.1": "Sales were $117,154 million in fiscal 2023 to December 31, 2022.",
    }
    table = (
        "| Quarter | Sales ($ million) | Change |\n|---|---|---|\n| Q3 FY22 (June 25, 2022) [S1.1] | 82,959 | n/a |\n"
    )
    _, finding = row_findings(f"{table}| Q1 FY23 (December 31, 2022) [S2.1] | 117,154 | {change} |", evidence)
    assert finding.outcome == outcome


def test_a_row_whose_figures_have_no_columns_still_has_its_tables_scale():
    table = (
        "(in millions, except shares in thousands)\n|  |  |\n|---|---|\n| May | 42,069 |\n| Total 142,674 $85,877 |  |"
    )
    assert check_text("It bought 142.7 million shares, and $85.9 billion remained.", table).outcome == "pass"
    assert check_text("It bought 147.2 million shares.", table).outcome == "fail"


def test_a_row_may_compare_itself_with_the_row_above_and_with_a_year_earlier():
    source = "R&D (in millions)\n|  | June 2023 | June 2022 |\n|---|---|---|\n| R&D | ${} | ${} |\n| Share | 7% | 5% |"
    evidence = {"S1.1": source.format("6,797", "5,717"), "S2.1": source.format("7,709", "6,306")}
    header = "| $ million | R&D | Change | Year earlier | Annual change | Share |\n|---|---|---|---|---|---|\n"
    rows = "| Old [S1.1] | 6,797 | n/a | 5,717 | +18.9% | 7% |\n"
    rows += "| June 2023 [S2.1] | 7,709 | +912 (+13.4%) | 6,306 | +22.2% | 7% |"
    assert [finding.outcome for finding in row_findings(header + rows, evidence)] == ["pass", "pass"]


def test_a_change_in_brackets_may_compare_its_cell_with_the_one_above():
    evidence = {"S1.1": "Sales were $82,959 million.", "S2.1": "Sales were $117,154 million."}
    table = "| $ billion | Sales |\n|---|---|\n| Old [S1.1] | 83.0 |\n| New [S2.1] | 117.2 (+41%) |"
    assert [finding.outcome for finding in row_findings(table, evidence)] == ["pass", "pass"]
    assert [finding.outcome for finding in row_findings(table.replace("41", "14"), evidence)] == ["pass", "fail"]


def test_the_weeks_that_a_rate_is_taken_over_go_to_the_reviewer():
    (claim,) = split_claims("Over 14 weeks, it spent about $551 million a week [S1.1 = 7709/14].")
    assert check_claim(claim, {"S1.1": "It spent $7,709 million in a quarter with an extra week."}).outcome == "suspect"


@pytest.mark.parametrize(("new", "change"), [("94,836", "-22,318 (-19.1%)"), ("118,560", "+1,406 (+1.2%)")])
def test_the_arithmetic_that_is_shown_has_the_right_base_and_gives_its_result(new, change):
    evidence = {"S1.1": "Sales were $117,154 million.", "S2.1": f"Sales were ${new} million."}
    table = "| $ million | Sales | Change |\n|---|---|---|\n| Old [S1.1] | 117,154 | n/a |\n"
    _, finding = row_findings(f"{table}| New [S2.1] | {new} | {change} |", evidence)
    assert finding.workings[-1].arithmetic == f"{new.replace(',', '')} / 117154 - 1"


def test_a_fall_in_a_sentence_is_taken_from_where_it_started():
    finding = check_text(
        "Sales changed by -$22,318 million, or -19.1%, to $94,836 million.",
        "Sales fell $22,318 million to $94,836 million.",
    )
    (working,) = finding.workings
    assert calculate(working.arithmetic) == pytest.approx(-0.1905, abs=1e-4)


SPENDING = {f"S{n}.1": f"It spent ${amount} million." for n, amount in enumerate(["7,709", "7,457", "7,442"], 1)}


def spending_table(second, third):
    rows = f"| A [S1.1] | 7.71 |\n| B [S2.1] | 7.46 ({second}) |\n| C [S3.1] | 7.44 ({third}) |"
    return [found.outcome for found in row_findings(f"| $ billion | Spent |\n|---|---|\n{rows}", SPENDING)]


@pytest.mark.parametrize(("change", "outcome"), [("-0.2%", "pass"), ("-0.3%", "pass"), ("-0.4%", "fail")])
def test_a_change_may_follow_from_the_cell_above_as_written_or_as_its_passage_has_it(change, outcome):
    assert spending_table("-3%", change) == ["pass", "pass", outcome]


def test_one_wrong_change_does_not_fail_the_row_below():
    assert spending_table("-8%", "-0.2%") == ["pass", "fail", "pass"]


def test_a_wrong_amount_is_no_base_for_the_row_below():
    table = "| $ billion | Spent |\n|---|---|\n| A [S1.1] | 9.30 |\n| B [S3.1] | 7.44 (-20%) |"
    assert [found.outcome for found in row_findings(table, SPENDING)] == ["fail", "fail"]


def test_a_headings_citation_covers_an_uncited_table_right_under_it():
    table = "| $ billion | Spent |\n|---|---|\n| A | 7.71 |"
    assert [found.outcome for found in row_findings(f"## Costs [S1.1]\n\n{table}", SPENDING)] == ["pass"]
    assert [found.outcome for found in row_findings(f"## Costs [S1.1]\n\nSo.\n\n{table}", SPENDING)] == ["fail"]


QUARTERS = "(in millions)\n|  | April 1, 2023 | March 26, 2022 |\n|---|---|---|\n| Sales | $94,836 | $97,278 |"


@pytest.mark.parametrize(("sales", "outcome"), [("94,836", "pass"), ("97,278", "suspect")])
def test_a_quarter_may_be_named_for_the_month_before_its_last_day(sales, outcome):
    table = f"| $ million | Sales |\n|---|---|\n| March 2023 [S1.1] | {sales} |"
    assert [found.outcome for found in row_findings(table, {"S1.1": QUARTERS})] == [outcome]


def test_columns_that_pair_a_date_with_a_fiscal_label_are_put_in_order():
    header = "| $ billion | June 25, 2022 (Q3 FY22) | December 31, 2022 (Q1 FY23) | April 1, 2023 (Q2 FY23) |"
    table = f"{header}\n|---|---|---|---|\n| Spent [S1.1, S2.1, S3.1] | 7.44 | 7.71 (+3.6%) | 7.46 (-3.3%) |"
    (finding,) = row_findings(table, SPENDING)
    assert finding.outcome == "pass"
    assert [working.arithmetic for working in finding.workings] == ["7.709 / 7.442 - 1", "7.457 / 7.709 - 1"]


def test_a_change_is_shown_to_follow_from_its_own_row_before_the_one_above():
    evidence = {"S1.1": "It spent $8.0 billion and $7.0 billion, and bought $24.0 billion and $21.0 billion."}
    table = "| $ billion [S1.1] | Old | New |\n|---|---|---|\n| Spent | 8.0 | 7.0 |\n| Bought | 24.0 | 21.0 (-12.5%) |"
    assert row_findings(table, evidence)[1].workings[0].arithmetic == "21 / 24 - 1"


@pytest.mark.parametrize(("share", "outcome"), [("53.1%", "pass"), ("35.1%", "fail")])
def test_a_share_may_be_that_of_a_wide_rows_first_figure(share, outcome):
    evidence = {"S1.1": "The amounts were 6,797, 6,012, 5,412, 12,809 and 82,959."}
    header = "| Item | Ours | Other | Earlier | Total | Our share | Sales |\n" + "|---" * 7
    (finding,) = row_findings(f"{header}|\n| A [S1.1] | 6,797 | 6,012 | 5,412 | 12,809 | {share} | 82,959 |", evidence)
    assert finding.outcome == outcome


@pytest.mark.parametrize("cell", ["54.8", "109.9 [S1.1 = 55.1+54.8]"])
def test_a_cell_that_lacks_only_its_unit_is_told_so(cell):
    table = f"| Date | Owed ($ billions) | Due soon |\n|---|---|---|\n| December [S1.1] | 55.1 | {cell} |"
    (finding,) = row_findings(table, {"S1.1": "It owed $55.1 billion, with $54.8 billion due soon."})
    assert finding.outcome == "fail" and "has no unit" in finding.reasons[0]


@pytest.mark.parametrize(("words", "outcome"), [("a week", "pass"), ("in all", "suspect")])
def test_the_weeks_of_a_year_divide_only_a_rate(words, outcome):
    (claim,) = split_claims(f"It spent $148 million {words} [S1.1 = 7709/52].")
    assert check_claim(claim, SPENDING).outcome == outcome


def test_a_month_that_only_another_year_has_is_in_doubt():
    source = "(in millions)\n|  | September 30, 2023 | December 31, 2022 |\n|---|---|---|\n| Sales | $818 | $702 |"
    assert check_text("Sales were $818 million in December 2023.", source).outcome == "suspect"


@pytest.mark.parametrize(("change", "outcome"), [("-0.25", "pass"), ("-0.52", "fail"), ("-0.25 million", "fail")])
def test_a_row_of_changes_has_the_unit_of_the_row_above(change, outcome):
    rows = f"| Spent, $ billions | 7.71 | 7.46 |\n| Change | n/a | {change} (-3.3%) |"
    table = f"| Measure [S1.1, S2.1] | Old | New |\n|---|---|---|\n{rows}"
    assert row_findings(table, SPENDING)[1].outcome == outcome


@pytest.mark.parametrize(("citation", "outcome"), [("", "pass"), (" [S2.1]", "suspect")])
def test_a_headers_dates_need_not_be_in_the_passage_that_its_caption_cites(citation, outcome):
    evidence = {"S1.1": QUARTERS, "S2.1": "The quarter to December 31, 2022 had an extra week."}
    table = f"| $ million | April 1, 2023{citation} |\n|---|---|\n| Sales [S1.1] | 94,836 |"
    _, header, _ = check_claims(split_claims(f"*One quarter was longer [S2.1]*\n\n{table}"), evidence)
    assert header.outcome == outcome
