import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import Working, check_claim, check_claims, check_text

PASSAGES = {
    "S1.1": "Revenue rose 12% to $450 million in 2023. Its gross margin was 41.7%, against 39.2% a year earlier.",
    "S1.2": "The company does not expect the plant to reopen this year. More than 300 workers were let go.",
    "S1.3": 'The chief called demand "unusually soft" [3], see https://example.com/a_b. It was *not* a 5" gap.',
    "S2.1": """Results (in millions, except shares in thousands and per share amounts)
|  | Three Months Ended June 30, 2023 | Three Months Ended June 30, 2022 | Change |
|---|---|---|---|
| Bicycles | $6,120 | $5,480 | 12% |
| Scooters | 1,530 | 1,870 | (18)% |
| Total sales | 7,650 | 7,350 | 4% |
| Research and development | 918 | 735 | 25% |
| Operating income (loss) | (212) | 340 |  |
| Earnings per share | 0.47 | 0.81 |  |
| Shares outstanding | 402,300 | 410,900 |  |""",
    "S2.2": "|  | 2023 |\n|---|---|\n| Inventory | 2,345 |",
    "S3.1": "Sales (in millions)\n|  | 2024 |\n|---|---|\n| Total sales | $9,180 |",
    "S4.1": "2023年，公司收入增长12%，达到4.5亿元。男性用户占比56.4%，女性用户占比43.6%。公司没有海外业务。",
    "S5.1": "Rent was $49 million and $44 million in 2023 and 2022, respectively. The lease runs for ten years.",
    "S6.1": "The change raised operating income by $29 million and net income by $23 million. Tips went from 7% to 9%.",
    "S6.2": "|  | Margin (%) | Change (bps) |\n|---|---|---|\n| Helmets | 31.5 | 120 |",
    "S6.3": "Cash (in millions)\n|  | 2023 | 2022 |\n|---|---|---|\n| Cash provided by (used in) loans | (91) | 64 |\n"
    "| Grants | — | 57 |",
    "S5.2": "Freight cost $19 million and $21 million under the contract in 2022 and 2023.",
}


def check_all(markdown, titles={}):  # noqa: B006
    return check_claims(split_claims(markdown), PASSAGES, titles)


def check(markdown):
    return check_all(markdown)[-1]


def test_a_flipped_direction_and_a_wrong_scale_are_flagged_though_the_digits_match():
    evidence = "Revenue rose 12% to $450 million."
    assert check_text("Revenue was up 12%, at $0.45 billion.", evidence).outcome == "pass"
    assert check_text("Revenue fell 12% to $450 million.", evidence).outcome == "suspect"
    assert check_text("Revenue rose 12% to $45 billion.", evidence).outcome == "fail"


@pytest.mark.parametrize(
    "claim",
    [
        "The outlook seems weak for three reasons, as Table 2 and the Q3 FY23 10-Q show.",
        "## 2.1 What changed in 2023",
        'Call it a "soft landing".',
        "A ratio above 1 favours the drug, and intervals are 95% unless stated.",
        "A dollar of fees replaced two dollars of sales.",
        "# Its 10-Qs, mid-2022 to mid-2023: softer sales",
        "Helmets had a margin of 31.5%, up 1.2 percentage points [S6.2].",
        "Loans used $91 million in 2023 [S6.3].",
        "Research and development grew by a quarter [S2.1].",
        "Scooters ($1.53 billion) were 20% of the $7.65 billion total [S2.1].",
        "Gross margin reached about 42% [S1.1].",
        "Gross margin topped 40% [S1.1].",
        "Gross margin gained 250 basis points [S1.1].",
        "Bicycles brought in $6.1bn in the June 2023 quarter [S2.1].",
        "Scooter sales fell 18.2% [S2.1].",
        "R&D rose by $183 million [S2.1].",
        "Bicycles made up 80% of total sales [S2.1].",
        "Bicycles were four fifths of total sales [S2.1].",
        "The operating loss was $212 million, or $0.47 a share [S2.1].",
        "There were 402 million shares outstanding [S2.1].",
        "Inventory was $2.3 billion [S2.1, S2.2].",
        "Sales went from $7.65 billion [S2.1] to $9.18 billion [S3.1], up 20%.",
        "Rent was $44 million in 2022 [S5.1].",
        "Demand was “Unusually soft,” the chief said [S1.3].",
        "2023年公司收入为45000万元，同比增长百分之十二[S4.1]。",
        "男性用户比女性高12.8个百分点[S4.1]。",
        "该公司2023年收入为4.5亿美元[S1.1]。",
    ],
)
def test_good_writing_passes(claim):
    finding = check(claim)
    assert (finding.outcome, finding.reasons, finding.verbatim) == ("pass", (), False)


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Revenue rose [S9.9].", "S9.9 is not a passage"),
        ("Gross margin was 71.4% [S1.1].", "71.4% is not in S1.1"),
        ("Revenue was $50 million [S1.1].", "$50 million is not in"),
        ("Revenue was $45 billion [S1.1].", "check the scale"),
        ("Revenue was €450 million [S1.1].", "check the scale and the unit"),
        ("Gross margin rose by 2.5% [S1.1].", "percentage points"),
        ("Bicycle sales were $6.12 million [S2.1].", "check the scale"),
        ("Sales were 30% higher [S2.1].", "30% is not in"),
        ("公司收入达到45亿元[S4.1]。", "check the scale"),
        ("Revenue rose 12%.", "has no citation"),
        ("## 45 Stores Closed", "has no citation"),
        ("Revenue 450000 [S1.1].", "450000"),
        ("## Revenue hit $450 million", "has no citation"),
        ("```\nmargin: 41.7%\n```", "has no citation"),
        ("| Sales of $9 billion | b |\n|---|---|", "has no citation"),
        ('The chief called demand "the worst in a decade" [S1.3].', "quote its exact words"),
        ("See https://example.org/report [S1.1].", "Remove the link"),
        ("See ![chart](chart.png).", "Remove the link"),
        ("Revenue rose [3].", "[3] is not a citation"),
        ("Revenue rose [S12].", "[S12] is not a citation"),
        ("Revenue rose (S1.1).", "S1.1 is not a citation"),
    ],
)
def test_fails_with_a_reason_that_says_how_to_mend_it(claim, reason):
    finding = check(claim)
    assert finding.outcome == "fail"
    assert reason in finding.reasons[0]


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Scooter sales grew 18% [S2.1].", "direction"),
        ("Scooter sales rose to $1.53 billion [S2.1].", "direction"),
        ("Research and development fell by $183 million [S2.1].", "direction"),
        ("The margin was 83.4% [S1.1 = 41.7 * 2].", "2 is in no cited passage"),
        ("Gross margin fell from 39.2% to 41.7% [S1.1].", "direction"),
        ("Operating income was $212 million [S2.1].", "negative"),
        ("Fewer than 300 workers were let go [S1.2].", "bound"),
        ("Bicycle sales were $5.48 billion in 2023 [S2.1].", "another period"),
        ("Rent was $49 million in 2022 [S5.1].", "another period"),
        ("Freight cost $19 million in 2023 [S5.2].", "another period"),
        ("Freight costs fell to $21 million in 2023 [S5.2].", "direction"),
        ("Revenue was $450 million in 2019 [S1.1].", "2019"),
        ("Scooters brought in $6.12 billion [S2.1].", "Bicycles"),
        ("Bicycles brought in $6,120 [S2.1].", "scale"),
        ("Inventory was $2.3 billion [S2.2].", "unit line"),
        ("Inventory was $2.3 billion, 26% of sales [S2.2, S3.1 = 2345 / 9180].", "unit line"),
        ("The change raised net income by $29 million [S6.1].", "operating income"),
        ("Tips went from 9% to 7% [S6.1].", "other way round"),
        ("Loans provided $91 million in 2023 [S6.3].", "negative"),
        ("Grants were $57 million in 2023 [S6.3].", "another period"),
        ("Research and development grew by half [S2.1].", "half"),
        ("Revenue fell in 2023 [S1.1].", "direction"),
        ("The lease runs for five years [S5.1].", "ten"),
        ("The company expects the plant to reopen this year [S1.2].", "negation"),
        ("女性用户占比56.4%[S4.1]。", "男性"),
        ("公司收入下降12%[S4.1]。", "direction"),
        ("公司有海外业务[S4.1]。", "negation"),
    ],
)
def test_a_doubt_is_suspect(claim, reason):
    finding = check(claim)
    assert finding.outcome == "suspect"
    assert reason in " ".join(finding.reasons)


@pytest.mark.parametrize(
    ("evidence", "true", "false"),
    [
        ("Fees were $995, down $365.", "Fees dropped 27% to $995.", "Fees grew 27% to $995."),
        ("It paid $9 in the first quarter.", "In Q1 it paid $9.", "In Q3 it paid $9."),
        ("It covers those aged 40 years or older.", "Cover starts at 40.", "It covers those younger than 40."),
        ("The loss was $80, against $190 before.", "The loss more than halved.", "The loss nearly doubled."),
        ("The table excludes the $9 fee.", "It excludes a fee of $9.", "The table includes the $9 fee."),
    ],
)
def test_tells_a_true_claim_from_its_false_twin(evidence, true, false):
    assert check_text(true, evidence).outcome == "pass"
    assert check_text(false, evidence).outcome == "suspect"


def test_a_title_vouches_for_a_date_but_not_for_a_quantity():
    titles = {"S1.1": "Outlook for 2025: 900 stores"}
    assert check_all("The 2025 outlook follows revenue of $450 million [S1.1].", titles)[0].outcome == "pass"
    assert check_all("It has 900 stores [S1.1].", titles)[0].outcome == "fail"


def test_a_whole_table_is_never_searched_for_inputs():
    passed = [n for n in range(1, 100) if check(f"Helmets grew {n}% as a share of it [S2.1].").outcome == "pass"]
    assert set(passed) <= {4, 12, 25}


def test_arithmetic_is_redone_and_shown_with_its_inputs():
    assert check("Sales then grew 20% [S2.1, S3.1 = 9180 / 7650 - 1].").workings == (
        Working("20%", "9180 / 7650 - 1", 20.0, (("$9,180", "S3.1"), ("7,650", "S2.1"))),
    )


@pytest.mark.parametrize(
    "claim",
    [
        "That is 20% more [S2.1, S3.1 = (9.18 - 7.65) / 7.65 * 100 = 20%].",
        "That is $588 million a week [S2.1 = 7,650 / 13].",
        "That is $19.02 for each one [S2.1 = 7650 / 402300 * 1000].",
        "Costs took 58.3% [S1.1 = 100 - 41.7].",
        "That leaves $188 million [S1.1 = 450 * 41.7%].",
        "That compounds at 11.8% [S2.1, S3.1 = (9180 / 7350) ^ (1 / 2) - 1].",
    ],
)
def test_honest_arithmetic_passes(claim):
    finding = check(claim)
    assert (finding.outcome, len(finding.workings)) == ("pass", 1)


@pytest.mark.parametrize(
    "claim",
    [
        "The margin was 71.4% [S1.1 = 71.4].",
        "The margin was 71.4% [S1.1 = 41.7 + 29.7].",
        "The margin was 71.4% [S1.1 = 41.7 * 0 + 71.4].",
        "The margin was 71.7% [S1.1 = 41.7 + 13 + 13 + 4].",
        "The weekly margin was 52% [S1.1 = 41.7 / 41.7 * 52].",
        "Revenue was $45 billion [S1.1 = 450 * 100].",
        "Revenue was $45 billion [S1.1 = 450 / 10].",
        "Revenue was $462 million [S1.1 = 450 + 12].",
        "The margin rose 2.5% [S1.1 = 41.7 - 39.2].",
        "Sales grew 30% [S2.1, S3.1 = 9180 / 7650 - 1].",
        "Sales grew 20% [S2.1 = 9180 / 7650 - 1].",
        "Sales grew 20% [S2.1 = new / old].",
    ],
)
def test_arithmetic_cannot_smuggle_in_a_figure(claim):
    assert check(claim).outcome == "fail"


def test_arithmetic_is_not_blamed_for_a_table_without_a_scale():
    assert check("Inventory was 26% of sales [S2.2, S3.1 = 2345 / 9180].").outcome == "pass"
    (reason,) = check("At $2.3 billion, inventory was 26% of sales [S2.2, S3.1 = 2345 / 9180].").reasons
    assert "26%" not in reason
    assert check("Inventory was 62% of sales [S2.2, S3.1 = 2345 / 9180].").outcome == "fail"
    assert check("Inventory was 0.026% of sales [S2.2, S3.1 = 2345 / 9180].").outcome != "pass"


def test_a_kept_finding_is_not_used_once_the_passage_differs():
    assert [check_text("It cost $5.", f"The price was ${n}.").outcome for n in (5, 6)] == ["pass", "fail"]


def test_arithmetic_that_gives_a_rise_does_not_support_a_fall():
    assert check("It fell 20% [S2.1, S3.1 = 9180 / 7650 - 1].").outcome == "suspect"


TABLE = """*Table 1. Sales ($ billions)*

| | 2023 [S2.1] | 2024 [S3.1] |
|---|---|---|
"""


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("| Total sales | 7.65 | 9.18 (+20%) |", "pass"),
        ("| Total sales | 7.65 | 9.18 (−20%) |", "suspect"),
        ("| Total sales | 7.65 | 9.18 (+25%) |", "suspect"),
        ("| Total sales | 7.65 | 9.18 (+31%) |", "fail"),
        ("| Total sales a year earlier | 7.35 | |", "pass"),
        ("| Total sales | 9.18 | 7.65 |", "suspect"),
        ("| Total sales | 7,650 | 9,180 |", "fail"),
        ("| Total sales | 7.65 | 9.18 |\n| Change | n/a | +1.53 (+20%) |", "pass"),
        ("| Total sales | 7.65 | 9.18 |\n| Change | n/a | +1.35 |", "fail"),
        ("| Total sales | 7.65 | 9.99 |\n| Change | n/a | +2.34 |", "fail"),
        ("| Scooters | 1.53 | |\n| Research and development | 0.92 | |\n| Together | 2.45 | |", "pass"),
        ("| Scooters | 6.12 | |", "suspect"),
        ("| Scooters | 1.53 | |\n| Total sales | 7.65 | |\n| Share | 20% | |", "pass"),
    ],
)
def test_a_row_is_checked_by_column_and_may_follow_from_the_rows_above(rows, outcome):
    assert check(TABLE + rows).outcome == outcome


@pytest.mark.parametrize(
    "markdown",
    [
        f"> {PASSAGES['S1.1']} [S1.1]",
        f"- {PASSAGES['S1.2']} [S1.2]",
        '> The chief called demand "unusually soft" \\[3\\], see https://example.com/a\\_b.\n'
        '> It was \\*not\\* a 5" gap. [S1.3]',
        "Revenue **rose 12%** to  $450 million in 2023 [S1.1].",
        f"> {PASSAGES['S4.1']}[S4.1]",
        PASSAGES["S2.1"].replace("amounts)\n", "amounts) [S2.1]\n\n"),
    ],
)
def test_a_copy_passes_as_verbatim(markdown):
    assert {(finding.outcome, finding.verbatim) for finding in check_all(markdown)} == {("pass", True)}


@pytest.mark.parametrize(
    "markdown",
    [
        "expect the plant to reopen this year [S1.2].",
        "Revenue rose 12% to $45 [S1.1].",
        "Revenue rose 12% to $450 [S1.1].",
        "Its gross margin was 41. [S1.1]",
        "7%, against 39.2% a year earlier [S1.1].",
        "300 workers were let go [S1.2].",
        "有海外业务。[S4.1]",
        "|  | 2022 [S2.2] |\n|---|---|\n| Inventory | 2,345 |",
        "In billions [S3.1]\n\n|  | 2024 |\n|---|---|\n| Total sales | $9,180 |",
    ],
)
def test_a_copy_that_changes_the_meaning_is_not_verbatim(markdown):
    assert not check(markdown).verbatim


def test_a_copied_sentence_is_verbatim_after_a_negated_one_with_a_footnote():
    assert check_text("[2] Fines doubled.", "It was not enforced.”[2] Fines doubled.").verbatim


def test_a_table_set_in_spaces_is_read_by_row_and_column():
    evidence = "(In millions)\n2023  2022\nBicycles  $  6,120  $  5,480\nScooters  1,530  1,870"
    claims = [
        f"{name} sold $1.5 billion in {year}."
        for name, year in [("Scooters", 2023), ("Scooters", 2022), ("Bicycles", 2023)]
    ]
    assert [check_text(claim, evidence).outcome for claim in claims] == ["pass", "suspect", "suspect"]


def test_each_table_set_in_spaces_has_its_own_header():
    evidence = "(In millions)\n2023  2022\nBicycles  6,120  5,480\n\n2021  2020\nScooters  1,530  1,870"
    assert check_text("Bicycles sold $6.1 billion in 2023.", evidence).outcome == "pass"
    assert check_text("Bicycles sold $6.1 billion in 2022.", evidence).outcome == "suspect"


WORDS = [
    "0",
    "1",
    "12",
    "450",
    "2023",
    ".",
    ",",
    "%",
    "$",
    "-",
    "(",
    ")",
    " ",
    "  ",
    "\n",
    "|",
    "|---|",
    "million",
    "亿",
]
WORDS += [
    "十",
    "点",
    "两",
    "half a",
    " and ",
    " rose ",
    " to ",
    " from ",
    "not ",
    '"',
    "respectively",
    "٣",
    "May ",
    "Q1",
    "İ",
]
SOUP = st.lists(st.sampled_from(WORDS), max_size=30).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(SOUP, SOUP, SOUP)
def test_any_claim_gets_a_finding_whose_reasons_match_its_outcome(text, arithmetic, evidence):
    for claim in split_claims(f"{text} [S1.1 = {arithmetic}]"):
        finding = check_claim(claim, {"S1.1": evidence})
        assert bool(finding.reasons) == (finding.outcome != "pass")
        assert all(
            "\n" not in reason and reason.endswith(".") and not reason[0].islower() for reason in finding.reasons
        )
