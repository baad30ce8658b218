import pytest

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claims

WEEKS = "An additional week is included in the first quarter of 2023. Fiscal years span 53 and 52 weeks."
ARMS = "Yield fell with drought, heat and frost (5.2%, 4.1% and 3.3%, respectively)."
CASES = [
    # passage, a true claim, and a false one beside it
    ("One-hundred and twenty-five farms replied.", "Replies came from 125 farms", "Replies came from 25 farms"),
    ("Sales fell 5% in May and 3% in June.", "Sales were 5% and 3% lower", "Sales were 5% and 3% higher"),
    ("Herds lost 4.1 kg on hay.", "Hay meant 4.1 kg more lost", "Hay meant 4.1 kg more gained"),
    (ARMS, "With frost, the change in yield was -3.3%", "With frost, the change in yield was -6.3%"),
    ("The change in weight was: − 3.5 kg for hay.", "Hay gave -3.5 kg", "Hay added 3.5 kg"),
    ("The difference in weight was -1.35 kg.", "Hay did 1.35 kg better", "Weight rose 1.35 kg"),
    (
        "The line, opened in 2021, was built for freight.",
        "The idea was not new: the line opened in 2021",
        "The line was not built for freight",
    ),
    (
        "We enrolled 225 healthy volunteers. The daily vaccine dose held 40 strains of bacteria.",
        "The daily vaccine was tried in 225 adults",
        "The daily vaccine dose held 225 strains",
    ),
    (
        "Sales will be $10 million to $12 million, at a margin of 14% to 16%.",
        "The midpoints imply $1.65 million [S1.1 = (10+12)/2*(14+16)/2/100]",
        "The midpoints imply $1.1 million [S1.1 = (10+12)/2*(14+16)/3/100]",
    ),
    (
        "| | 2023 | 2022 |\n|---|---|---|\n| Margin | 16.1% | 15.0% |",
        "The margin in 2023 was 16.1% (15.0%)",
        "The margin in 2023 was 15.0% (16.1%)",
    ),
    (
        f"{WEEKS} Costs were $7,709 million.",
        "Costs were $551 million a week [S1.1 = 7709/14]",
        "Costs were $453 million a week [S1.1 = 7709/17]",
    ),
]


def outcome(claim, passage):
    text = f"{claim}." if "[" in claim else f"{claim} [S1.1]."
    return check_claims(split_claims(text), {"S1.1": passage})[0].outcome


@pytest.mark.parametrize(("passage", "true", "false"), CASES)
def test_good_prose_raises_no_doubt_and_its_false_neighbour_still_does(passage, true, false):
    assert outcome(true, passage) == "pass"
    assert outcome(false, passage) != "pass"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Q1 2023 had an additional week, making 14 instead of 13", "suspect"),
        ("The first quarter ran for 14 weeks instead of 13", "suspect"),
        ("The first quarter ran for 17 weeks instead of 13", "fail"),
        ("The trial ran for 14 weeks", "fail"),
    ],
)
def test_the_weeks_of_a_quarter_follow_from_the_calendar_and_are_left_to_the_reviewer(claim, expected):
    assert outcome(claim, WEEKS) == expected
