import pytest

from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.derivation import derive


@pytest.mark.parametrize(
    ("title", "format", "expected"),
    [
        ("Acme's 2023 Annual Report", "markdown", ("Acme", (), "annual report", 2023)),
        ("Acme Pumps' Annual Report", "markdown", ("Acme Pumps", (), "annual report", None)),
        ("Acme (PUMP) Form 10-Q, quarter ended June 25, 2022", "html", ("Acme", ("PUMP",), "quarterly report", 2022)),
        ("Integrated Annual Report", "markdown", ("", (), "annual report", None)),
        ("Acme annual report shows a loss", "html", ("", (), "article", None)),
    ],
)
def test_a_title_can_say_whose_report_it_is(title, format, expected):
    profile = derive(Document(title, format, (Passage("We sell things."),)))
    assert (profile.subject, profile.tickers, profile.kind, profile.year) == expected


def test_a_title_with_a_ticker_outweighs_another_company_that_the_page_opens_with():
    page = Passage("Globex Holdings, Inc. sued us in May. Globex seeks damages, and Globex has appealed.")
    assert derive(Document("Acme (PUMP) Form 10-Q, quarter ended June 25, 2022", "html", (page,))).subject == "Acme"
