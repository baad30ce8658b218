from fsr_core.citations.claims import claims_citing
from fsr_core.citations.leads import remove_with_leads

DIGEST = """# Sales

**Annual report** · 2031 · *Results*

> Sales rose. [S1.1]

*Risks*

> Fuel is dear. [S1.2]

### Elsewhere

**Gazette**

> Fares fell. [S2.1]

**A bold conclusion stays.**
"""


def without(source):
    return remove_with_leads(DIGEST, claims_citing(DIGEST, [source]))


def test_a_title_and_its_headings_go_with_their_last_quotation():
    assert without("S1") == "# Sales\n\n" + DIGEST[DIGEST.index("### Elsewhere") :]


def test_a_text_that_loses_nothing_is_left_alone():
    assert without("S3") == DIGEST
