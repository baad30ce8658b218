"""Keyless Ask shows the closest passages, and says what the sources do not cover."""

import pytest

from fsr_core.cli import main
from fsr_core.errors import FsrError
from fsr_core.research.ask import add_to_report, ask, threads
from fsr_core.research.ask.follow_ups import standing_alone
from fsr_core.research.collecting import create_collection
from tests.support.filings import add, add_reports


@pytest.fixture
def library():
    return add_reports(create_collection("Filings"))


def test_closest_passages_say_that_they_are_no_answer_and_whose_they_are(library):
    answer = ask(library, "How many employees did Acme have in 2022?")
    label, source, quotation = answer.answer.split("\n\n")[:3]
    assert answer.digest and label == "Closest passages. They may not answer the question."
    assert source.startswith("**Acme, annual report** · FY2022") and "We had 402 employees" in quotation
    assert "Target" not in answer.answer and "Net sales" not in answer.answer


@pytest.mark.parametrize(
    ("question", "remark"),
    [
        ("What were Acme's net sales in 2015?", "No source on Acme covers 2015. They are for 2021–2023."),
        ("What were net sales in 2015?", "No source covers 2015. They are for 2021–2023."),
        ("What was Globex's FY2022 net income?", "No source is about Globex."),
        ("How do penguins raise chicks?", ""),
        ("Who is the chief executive of Acme?", ""),
    ],
)
def test_nothing_is_quoted_for_a_subject_period_or_matter_that_no_source_covers(library, question, remark):
    answer = ask(library, question)
    assert (answer.answer, answer.remark) == ("", remark)


def test_a_rival_that_is_only_mentioned_gets_those_mentions_and_not_the_others_figures(library):
    filler = "".join(f"## Part {n}\n\nNet income rose in region {n}.\n\n" for n in range(15))
    add(
        library,
        f"# Nova report\n\n{filler}## Rivals\n\nWe expect Globex to report a higher net income.\n",
        subject="Nova",
    )
    answer = ask(library, "What was Globex's net income?")
    assert answer.remark == "No source is about Globex."
    assert "We expect Globex" in answer.answer and answer.answer.count("[S") == 1


def test_a_comparison_says_which_side_is_missing(library):
    answer = ask(library, "Compare net sales of Acme and Globex in 2022")
    assert "4,022" in answer.answer and answer.remark == "No source is about Globex."


@pytest.mark.parametrize(
    ("question", "understood"),
    [
        ("And how does that compare with Target's?", "net sales; Acme, Target; 2022"),
        ("What about Target?", "net sales; Target; 2022"),
        ("And in FY2021?", "net sales; Acme; FY2021"),
        ("How many employees did they have?", "employees; Acme; 2022"),
        ("And its net income?", "net income; Acme; 2022"),
        ("Why did that rise?", "net sales rise; Acme; 2022"),
        ("And Globex's?", "net sales; Globex; 2022"),
        ("Put that in a table", "What were Acme's net sales in 2022?"),
        ("Does Target test its pumps?", "Does Target test its pumps?"),
    ],
)
def test_a_follow_up_takes_what_it_does_not_say_from_the_question_before(library, question, understood):
    assert standing_alone(library, question, "What were Acme's net sales in 2022?") == understood


def test_a_thread_is_followed_listed_and_printed_from_the_command_line(library, capsys):
    def fsr(command, *arguments):
        with pytest.raises(SystemExit):
            main([command, str(library.root), *arguments])
        return capsys.readouterr().out

    fsr("ask", "What were Acme's net sales in 2022?")
    out = fsr("ask", "And how does that compare with Target's?", "--follow-up")
    assert all(part in out for part in ("Understood as: net sales; Acme, Target", "4,022", "7,022", "To research it"))
    (id,) = threads(library)
    assert fsr("threads").startswith(id) and fsr("threads", id).count("Closest passages") == 2


def test_what_cannot_be_done_is_refused(library):
    with pytest.raises(FsrError, match="empty"):
        ask(library, " ? ")
    with pytest.raises(FsrError, match="no thread"):
        ask(library, "Why?", thread="absent")
    with pytest.raises(FsrError, match="no section"):
        add_to_report(library, ask(library, "Acme's sales"), library.report(), "sales")


def test_the_whole_is_quoted_before_a_part_that_has_the_same_label():
    library = create_collection("Filings")
    top = "| | 2023 |\n|---|---|\n"
    parts = f"## Net sales by region\n\n{top}| Europe: | |\n| Net sales | 310 |\n"
    add(library, f"# Nova\n\n{parts}\n## Results\n\n{top}| Total net sales | 970 |\n", subject="Nova")
    assert "970" in ask(library, "What were Nova's net sales?").answer.partition("310")[0]


def test_an_instruction_that_takes_a_model_is_said_not_to_be_followed(library):
    first = ask(library, "What were Acme's net sales in 2022?")
    again = ask(library, "Put that in a table", thread=first.thread)
    assert again.answer == first.answer and again.remark.startswith("Only a model")
