import random

import pytest

from fsr_core.retrieval import copies as module
from fsr_core.retrieval.copies import Copies


def prose(seed, sentences=40):
    pick = random.Random(seed)
    words = ["".join(pick.choices("bcdfghklpr", k=6)) for _ in range(300)]
    return " ".join(" ".join(pick.choices(words, k=12)) + "." for _ in range(sentences))


FACT = "In the third quarter, which ended in June 2024, sales of Q3 rose 12% to $4.5 million, a margin of 3.1."
STORY = f"{prose(1)} {FACT}"


def test_a_reprint_with_its_own_byline_and_footer_is_a_copy_of_the_first():
    copies = Copies()
    assert copies.add("S1", STORY) is None
    assert copies.add("S2", prose(2)) is None
    assert copies.add("S3", f"From our wire desk\n{STORY.upper()}\nCopyright © 2025 The Daily Example") == "S1"
    assert copies.add("S4", STORY.replace(". ", ".\n\n")) == "S1"
    assert copies.add("S1", STORY) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("12%", "21%"), ("4.5", "45"), ("million", "billion"), ("$", "€"), ("rose", "fell"), ("3.1", "(3.1)")),
        *(("3.1", "-3.1"), ("third", "second"), ("June", "March"), ("2024", "2023"), ("Q3", "Q2")),
        ("3.1.", "3.1. Update: it was 2.9."),
    ],
)
def test_the_same_boilerplate_with_another_figure_or_period_is_no_copy(old, new):
    copies = Copies()
    copies.add("S1", STORY)
    assert copies.add("S2", STORY.replace(old, new)) is None


def test_swapped_figures_are_no_copy():
    copies = Copies()
    copies.add("S1", f"{STORY} Tea sold 5 lots. Cocoa sold 7 lots.")
    assert copies.add("S2", f"{STORY} Tea sold 7 lots. Cocoa sold 5 lots.") is None


def test_the_same_figures_in_other_words_or_a_long_quotation_are_independent():
    copies = Copies()
    copies.add("S1", STORY)
    assert copies.add("S2", f"{prose(2)} {FACT}") is None
    assert copies.add("S3", f"{prose(3)} {STORY}") is None


def test_chinese_is_compared_without_spaces():
    pick = random.Random(1)
    story = "".join(chr(pick.randrange(0x6000, 0x7000)) for _ in range(600)) + "。第三季度收入增长12%。"
    copies = Copies()
    copies.add("S1", story)
    assert copies.add("S2", f"转载自通讯社。{story}") == "S1"
    assert copies.add("S3", story.replace("第三", "第二")) is None
    assert copies.add("S4", story.replace("增长", "下降")) is None


def test_texts_with_nothing_in_them_are_not_copies():
    copies = Copies()
    assert [copies.add(f"S{n}", text) for n, text in enumerate(["", "", "...", "Tea", "Tea"])] == [None] * 5


def test_shared_boilerplate_does_not_make_every_source_a_candidate(monkeypatch):
    compared, overlap = [], module._overlap
    monkeypatch.setattr(module, "_overlap", lambda *pair: compared.append(1) or overlap(*pair))
    copies, boilerplate = Copies(), prose("shared", 5)
    assert not any(copies.add(f"S{n}", boilerplate + prose(n, 5)) for n in range(300))
    assert len(compared) < 300 * 30
    assert copies.add("again", boilerplate + prose(299, 5)) == "S299"
