import pytest

from fsr_core.citations.rules.arithmetic import calculate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("117,154 / 82,959 - 1", 0.41219),
        ("($5 − $3) × 4 ÷ 2", 4),
        ("200 * 15%", 30),
        ("(121 / 100) ^ (1 / 2) - 1", 0.1),
        (" -2 ** 2 + 1e3", 996),
    ],
)
def test_calculates(expression, value):
    assert calculate(expression) == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1 / 0",
        "9 ^ 9 ^ 9 ^ 9",
        "(-8) ^ 0.5",
        "abs(1)",
        "1 +",
        "()",
        "...",
        "1e999",
        "7 // 2",
        "1,5",
        "(" * 300,
        "1+" * 999 + "1",
        "-" * 499 + "1 1",
    ],
)
def test_refuses_what_is_not_bounded_arithmetic(expression):
    with pytest.raises(ValueError, match=r"\w"):
        calculate(expression)
