import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.citations.markers import blank_citations, cited_ids, find_citations, strip_citations


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("[S12.4]", ["S12.4"]),
        ("[S12.4, S13.2]", ["S12.4", "S13.2"]),
        ("[S12.4][S13.2] and [S12.4]", ["S12.4", "S13.2"]),
        ("[S12.4; S13.2]", ["S12.4", "S13.2"]),
        ("[S12.4 and S13.2]", ["S12.4", "S13.2"]),
        ("[S12.4-6]", ["S12.4", "S12.5", "S12.6"]),
        ("[S12.4–S12.5]", ["S12.4", "S12.5"]),
        ("[S12.4-S13.2]", ["S12.4", "S13.2"]),
        ("[S1.1-999999]", ["S1.1", "S1.999999"]),
        ("【S12.4，S13.2】［S1.1、S1.2］", ["S12.4", "S13.2", "S1.1", "S1.2"]),
        ("[3] [S12] [S12.4 says so] [see S1.2] \\[S1.2]", []),
    ],
)
def test_reads_the_forms_that_models_write(text, ids):
    assert cited_ids(text) == ids


def test_reads_arithmetic_after_the_ids():
    (citation,) = find_citations("Up 41% [S1.2, S2.3 = 117,154 / 82,959 - 1; 4 * 2; S3.1 = 5 - 3].")
    assert citation.ids == ("S1.2", "S2.3", "S3.1")
    assert citation.arithmetic == ("117,154 / 82,959 - 1", "4 * 2", "5 - 3")


def test_stripping_takes_the_space_before_a_marker_and_leaves_other_brackets():
    assert strip_citations("Sales rose [S1.2][S1.3], [sic] twice. [S2.1]") == "Sales rose, [sic] twice."


IDS = st.lists(
    st.builds("S{}.{}".format, st.integers(1, 999), st.integers(1, 999)), min_size=1, max_size=4, unique=True
)
PROSE = st.text(st.characters(exclude_characters="[【［\\"), max_size=20)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(PROSE, IDS, st.sampled_from([", ", ",", "; ", "，", "、"]), st.sampled_from(["[]", "【】"]))))
def test_every_marker_written_is_found_where_it_stands(parts):
    markers = [brackets[0] + comma.join(ids) + brackets[1] for _, ids, comma, brackets in parts]
    text = "".join(part[0] + marker for part, marker in zip(parts, markers, strict=True))
    found = find_citations(text)
    assert [text[citation.start : citation.end] for citation in found] == markers
    assert [list(citation.ids) for citation in found] == [part[1] for part in parts]
    assert not find_citations(strip_citations(text))


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(["[", "]", "S1", ".2", "S3.4", "-", ",", ";", "=", " ", "９", "²", "【", "\n"])).map(
        "".join
    )
)
def test_any_text_gives_ordered_citations_with_ids(text):
    found = find_citations(text)
    edges = [edge for citation in found for edge in (citation.start, citation.end)]
    assert edges == sorted(edges)
    assert all(citation.ids for citation in found)
    assert len(blank_citations(text)) == len(text)
