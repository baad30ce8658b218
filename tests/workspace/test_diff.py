from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.workspace.diff import paired, word_diff


def changed(old, new):
    return [(kind, text.strip()) for kind, text in word_diff(old, new) if kind != "same"]


def test_a_changed_figure_is_marked_alone():
    old = "Sales rose. Pakistan bought 41.7% of the tea. Prices fell."
    assert changed(old, old.replace("41.7", "38.2")) == [("removed", "41.7%"), ("added", "38.2%")]


def test_another_sentence_replaces_the_whole_one_though_they_share_words():
    old, new = "Smallholders grow most of the crop.", "Local roasters now buy a fifth of the harvest."
    assert changed(f"Sales rose. {old}", f"Sales rose. {new}") == [("removed", old), ("added", new)]


def test_chinese_is_compared_by_character():
    assert changed("红茶的出口量持续增长。", "绿茶的出口量持续增长。") == [("removed", "红"), ("added", "绿")]


@settings(derandomize=True, deadline=None)
@given(st.text("ab .\n。茶"), st.text("ab .\n。茶"))
def test_both_texts_can_be_read_back(old, new):
    changes = word_diff(old, new)
    assert "".join(text for kind, text in changes if kind != "added") == old
    assert "".join(text for kind, text in changes if kind != "removed") == new


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.text("ab ", max_size=6), max_size=6)] * 2)
def test_pairing_keeps_every_text_once_and_in_order(old, new):
    pairs = paired(old, new)
    assert [a for a, _ in pairs if a is not None] == list(range(len(old)))
    assert [b for _, b in pairs if b is not None] == list(range(len(new)))
