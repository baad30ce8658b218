import pytest

from fsr_core.research.extractive.request import read_question, split_request
from fsr_core.research.extractive.terms import keywords


@pytest.mark.parametrize(
    ("topic", "questions"),
    [
        ("Tea exports from Kenya", ["Tea exports from Kenya"]),
        ("Research and development at Acme", ["Research and development at Acme"]),
        ("Who buys tea, and why do prices fall?", ["Who buys tea?", "Why do prices fall?"]),
        ("I run a café. Which tea sells best? Keep it short.", ["Which tea sells best?"]),
        ("Kenyan tea: prices, buyers and risks", ["Prices", "Buyers", "Risks"]),
        ("Cover these:\n- auction prices\n2. main buyers", ["Auction prices", "Main buyers"]),
        ("How did Acme and Globex's sales change?", ["How did Acme's sales change?", "How did Globex's sales change?"]),
        ("What is the difference between Acme and Globex?", ["What is the difference between Acme and Globex?"]),
        ("茶叶出口如何变化？主要风险有哪些？", ["茶叶出口如何变化？", "主要风险有哪些？"]),
        ("What do buyers pay? List this by year.", ["What do buyers pay?"]),
        ("How did sales change, and what drove it?", ["How did sales change, and what drove it?"]),
        ("Did costs rise? If so, why?", ["Did costs rise? If so, why?"]),
        ("Is tea good, and what are its side effects?", ["Is tea good?", "What are its side effects?"]),
        ("Which suits are open, and what is their impact?", ["Which suits are open, and what is their impact?"]),
        ("Who buys tea? How do growers sell their crop?", ["Who buys tea?", "How do growers sell their crop?"]),
        ("请帮我整理茶叶产量，并分析出口价格，成本等等", ["茶叶产量", "出口价格，成本"]),
        ("我是一名茶商，哪些茶最畅销？", ["我是一名茶商，哪些茶最畅销？"]),
        ("如何提高茶叶产量，增加茶农收入？", ["如何提高茶叶产量，增加茶农收入？"]),
        ("? 茶", ["? 茶"]),
    ],
)
def test_a_request_is_split_into_its_questions(topic, questions):
    assert split_request(topic) == questions


def test_a_follow_up_is_read_with_the_question_that_it_follows():
    topic = "Did Acme's costs rise? If so, what drove this?"
    question = read_question(*split_request(topic), topic)
    assert (question.lead, question.text) == ("Did Acme's costs rise?", topic)


def test_no_question_is_dropped_however_many_there_are():
    questions = [f"Who buys tea in district {n}?" for n in range(30)]
    assert split_request(" ".join(questions)) == questions


def test_only_grammar_is_left_out_of_a_questions_words():
    assert keywords("How many US truck drivers changed jobs in 2023?") == ["US", "truck", "drivers", "changed", "jobs"]


def test_a_short_aspect_is_searched_with_its_subject():
    assert read_question("Risks", "Kenyan tea: prices, buyers and risks").meant == "Kenyan tea: Risks"
