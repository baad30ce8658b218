import re

from pages.widgets.redlined import differences

SALES = "| Measure | 2030 |\n|---|---|\n| Sales | 240 |\n| Profit | 12 |"


def marked(old, new):
    return re.findall(r"<(ins|del)>(.*?)</\1>", str(differences(old, new)))


def test_a_table_that_gains_a_column_shows_that_column_alone():
    wider = "| Measure | 2030 | 2031 |\n|---|---|---|\n| Sales | 240 | 296 |\n| Profit | 13 | 19 |"
    assert marked(SALES, wider) == [("ins", "2031"), ("ins", "296"), ("del", "12"), ("ins", "13"), ("ins", "19")]
    assert str(differences(SALES, wider)).count("<table>") == 1


def test_a_table_is_compared_with_its_earlier_self_when_the_heading_above_it_goes():
    shorter = SALES.rpartition("\n")[0]
    assert marked(f"### Results\n\n{SALES}", shorter) == [("del", "Results"), ("del", "Profit"), ("del", "12")]


def test_a_new_item_does_not_hide_a_small_change_in_the_next():
    old, new = "- Sales rose 12% in the year.", "- Debt fell.\n- Sales rose 10% in the year."
    assert marked(old, new) == [("ins", "Debt fell."), ("del", "12%"), ("ins", "10%")]


def test_a_long_unchanged_stretch_is_folded():
    same = "\n\n".join(f"Paragraph {n}." for n in range(6))
    shown = str(differences(f"{same}\n\nSales rose 12%.", f"{same}\n\nSales rose 10%."))
    assert re.findall(r"Paragraph \d|\d unchanged", shown) == ["Paragraph 0", "4 unchanged", "Paragraph 5"]
