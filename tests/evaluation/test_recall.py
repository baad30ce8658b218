from fsr_core.evaluation.recall import GoldFact, fact_recall


def test_a_figure_counts_only_as_a_whole_number():
    facts = [
        GoldFact(anchors=["2,500"]),
        GoldFact(anchors=["4.28 billion"]),
        GoldFact(anchors=["17"]),
        GoldFact(anchors=["9"]),
    ]
    assert fact_recall(facts, "Sales were $12,500, or $4.28 billion, from 17.5 shops in 9.") == 0.5


def test_a_quote_counts_by_its_first_eighty_letters_whatever_the_punctuation():
    quote = "Tea, " * 27 + "and an ending that the report left out."
    facts = [GoldFact(quotes=[{"quote": "Never said."}, {"quote": quote}]), GoldFact(quotes=[{"quote": "..."}])]
    assert fact_recall(facts, "TEA " * 27) == 0.5
    assert fact_recall(facts, "TEA " * 26) == 0


def test_a_figure_does_not_stand_for_its_quote_where_quotes_decide():
    facts = [GoldFact(anchors=["65"], quotes=[{"quote": "It needs 65% ethanol."}])]
    assert (fact_recall(facts, "Route 65"), fact_recall(facts, "Route 65", by_figure=False)) == (1, 0)
