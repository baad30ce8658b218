import pytest

from fsr_core.citations.rules import check_text

FINED, INSURED = "The supplier has been fined.", "The supplier holds insurance."
FORMS = [
    f"☒ {INSURED}\n☐ {FINED}",
    f"☐ {FINED} ☒ {INSURED}",
    f"{FINED} ☐\n{INSURED} ☒",
    f"- [ ] {FINED}\n- [x] {INSURED}",
    f"☐ An audit took place. {FINED}\n{INSURED}",
    f"{FINED} ☐ Yes ☒ No\n{INSURED} ☒ Yes ☐ No",
    f"{FINED} Yes ☐ No ☒\n{INSURED} Yes ☒ No ☐",
    f"| Statement | True |\n|---|---|\n| {FINED} | ☐ |\n| {INSURED} | ☒ |",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "claim",
    [FINED, "The supplier was fined.", "The supplier holds insurance and has been fined.", f'It says "{FINED}"'],
)
def test_an_unticked_statement_supports_no_claim(form, claim):
    finding = check_text(claim, form)
    assert finding.outcome == "suspect" and "not ticked" in finding.reasons[0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("claim", [INSURED, "The supplier has not been fined."])
def test_the_rest_of_a_form_may_be_stated(form, claim):
    assert check_text(claim, form).reasons == ()


def test_an_unticked_denial_is_no_denial():
    assert check_text("The supplier has not been fined.", "☐ The supplier has not been fined.").outcome == "suspect"


def test_a_copy_that_keeps_its_box_is_verbatim():
    assert check_text(f"☐ {FINED}", FORMS[0]).verbatim
