import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.retrieval.web.urls import canonical


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://a.example/x", "HTTP://WWW.A.Example.:80/x/#part"),
        ("https://a.example", "https://a.example:443/?"),
        ("https://a.example/x?a=1&b=2", "https://a.example/x?b=2&utm_source=mail&a=1&fbclid=9"),
        ("https://bücher.example/茶?q=a b", "https://xn--bcher-kva.example/%e8%8c%b6?q=a+b"),
    ],
)
def test_two_spellings_of_a_page_have_one_key(one, other):
    assert canonical(one) == canonical(other)


def test_different_pages_keep_different_keys():
    ends = ["/x", "/X", "/x?id=1", "/x?id=2", "/x?ref=main", ":8080/x", "/x/y", "/x%2Fy", "/#/one", "/#/two"]
    ends += ["/x?q=%B2%E8", "/x?q=%B2%E9", "/x?a=1&a=2", "/x?a=2&a=1", "/x?a=1%26a=2", "/x?q=c%2B", "/x?q=c+"]
    assert len({canonical(f"https://a.example{end}") for end in ends}) == len(ends)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(["", "http://", "https://a.example/"]), st.text())
def test_any_text_has_a_key(start, rest):
    assert isinstance(canonical(start + rest), str)
