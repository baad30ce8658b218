import pytest

from fsr_core.backbones.tokens import cut_to_tokens, estimate_tokens

PROSE = "Revenue rose in the third quarter because demand for the company's services grew faster than expected. "
TABLE = "| Net sales | 81,797 | 82,959 | (1.4)% | $ 293,787 |\n"
CHINESE = "2024年第三季度，公司营业收入同比增长12.5%，达到人民币450亿元。"


def test_figures_and_chinese_count_for_far_more_than_prose():
    assert len(PROSE) / 4 <= estimate_tokens(PROSE) <= len(PROSE) / 3
    assert estimate_tokens(TABLE) >= len(TABLE.replace(" ", "").replace("Netsales", ""))
    assert estimate_tokens(CHINESE) >= len(CHINESE)


@pytest.mark.parametrize("unit", [PROSE, TABLE, CHINESE, "x"])
def test_a_cut_text_is_a_start_that_nearly_fills_the_limit(unit):
    text = unit * 5000
    cut = cut_to_tokens(text, 500)
    assert text.startswith(cut)
    assert 400 < estimate_tokens(cut) <= 500


def test_a_cut_does_not_fall_inside_a_figure():
    assert all(cut_to_tokens("sales 81,797 " * 99, n).endswith(("sales", "81,797")) for n in range(100, 130))
