import pytest

from fsr_core.text.languages import language_of
from fsr_core.text.periods import named, scan_periods
from fsr_core.text.sentences import sentences
from fsr_core.text.words import stem


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("What is the market for ferries?", "en"),
        ("Nvidia data center", "en"),
        ("Wie groß ist der Markt?", "de"),
        ("Der Umsatz der Bank of America stieg im Jahr 2023 deutlich", "de"),
        ("Marché du lithium", "fr"),
        ("Produção de grãos por safra", "pt"),
        ("Apple 的收入", "zh"),
        ("売上高は増えた", "ja"),
        ("매출은 늘었다", "ko"),
    ],
)
def test_a_text_tells_its_language(text, language):
    assert language_of(text) == language


def test_english_with_few_small_words_needs_no_model(monkeypatch):
    monkeypatch.delattr("fsr_core.text.languages._identifier")
    assert language_of("Finished goods give higher revenues but lower gross margins compared to concentrates.") == "en"


def test_a_text_that_does_not_tell_has_the_default_language():
    assert language_of("12,5 | 13,1", "de") == "de"


@pytest.mark.parametrize(
    "expected",
    [
        ["Am 31. Dezember lag der Umsatz bei 12 Mio. Euro. ", "Im 3. Quartal waren es 4 Tsd. Stück."],
        ["Fueron 4.215 mill. de euros en el año. ", "La deuda creció."],
        ["Les effectifs sont de 13 268 au 31 déc. 2023, contre 12 100. ", "La dette a baissé."],
        ["The rate was 88.9 vs. 38.9%. ", "Approx. 5 left."],
        ["他说好。", "5个人来了。"],
    ],
)
def test_sentences_are_split_in_their_own_language(expected):
    assert sentences("".join(expected)) == expected


def test_stems_join_the_forms_of_a_word_and_keep_other_words_apart():
    assert stem("Increases") == stem("increasing")
    assert stem("internal") != stem("international")
    assert stem("Umsätze", "de") == stem("Umsatz", "de")
    assert stem("收入", "zh") == "收入"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("am 31. März 2024", {"day": 31, "month": 3, "year": 2024}),
        ("31 de diciembre de 2023", {"day": 31, "month": 12, "year": 2023}),
        ("31.12.2024", {"day": 31, "month": 12, "year": 2024}),
        ("3/25/2023", {"day": 25, "month": 3, "year": 2023}),
        ("25/03/2023", {"day": 25, "month": 3, "year": 2023}),
        ("6/7/2023", {"year": 2023}),
        ("im dritten Quartal", {"quarter": 3, "span": 3}),
        ("2024年第2四半期", {"year": 2024, "quarter": 2, "span": 3}),
        ("los nueve primeros meses", {"span": 9}),
        ("Year ended June 30", {"span": 12, "month": 6, "day": 30}),
        ("FY2023Q1", {"year": 2023, "quarter": 1, "span": 3}),
        ("Q2'23", {"year": 2023, "quarter": 2, "span": 3}),
        ("Q22023", {"year": 2023, "quarter": 2, "span": 3}),
        ("Thirty-nine weeks ended", {"span": 9}),
        ("2000 IU a day, n = 1998", {}),
        ("they set out long ago", {}),
        ("fiscal year 53 weeks", {}),
    ],
)
def test_periods_are_read_in_any_language(text, expected):
    assert {period.facet: period.value for period in scan_periods(text)[0]} == expected


def test_an_ordinal_after_fiscal_year_is_no_year():
    assert named("the fiscal year 14th week of 2031", "year") == {2031}
