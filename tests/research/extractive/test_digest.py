"""The extractive builder and writer, through the real pipeline."""

import re

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.errors import FsrError
from fsr_core.report.composition import compose
from fsr_core.research.engines import Assignment
from fsr_core.research.extractive.wording import matter_of
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.pipeline import research
from fsr_core.research.runs.run import Run
from fsr_core.research.sample.ferries import create_sample
from fsr_core.research.start import create_research
from fsr_core.research.writing.length import count_words
from fsr_core.settings import Credentials, Settings
from fsr_core.workspace.outline import Outline, Section
from tests.support.site import Response, Site, article, as_json

NOTHING = "Our search found no answer to this question."
TEA = "# Tea\n\nKenya exported 522 million kilograms of tea in 2023.\n\n## Drought\n\nDrought is a risk to tea farms.\n"


def researched(tmp_path, topic, documents, credentials=None, **settings):
    for name, text in documents.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    paths = [tmp_path / name for name in documents]
    workspace = create_research(topic, Settings(**settings), documents=paths, folder=tmp_path / "research")
    assert research(workspace, credentials).state == "done"
    return workspace


def sections(workspace):
    return {part.section.title: part.text for part in compose(workspace).parts if part.section.role == "body"}


def body(workspace):
    return "\n".join(sections(workspace).values())


def written(workspace, section, current=""):
    outline = Outline("", "", (section,))
    assignment = Assignment(workspace.report(), outline, outline.sections[0], "test", current=current)
    return ExtractiveWriter(Run(workspace, Credentials())).write(assignment).text


def assert_sound(workspace):
    """Quoted word for word, nothing withheld, no passage in two sections, and within each section's length."""
    parts = compose(workspace).parts
    quoted = [v for part in parts for v in part.verdicts if v.claim.ids and not v.claim.text.startswith("*")]
    # The table of a series is put together from cells, so it is checked by its figures.
    assert quoted and all(v.state == "verbatim" or (v.state, v.claim.kind) == ("figures", "row") for v in quoted)
    assert Gate(workspace).withheld() == []
    ids = [id for part in parts if part.section.role == "body" for id in cited_ids(part.text)]
    assert len(ids) == len(set(ids))
    assert all(count_words(part.text) <= part.section.words for part in parts)


def quarterly_report(company, ended, sales):
    return (
        f"# {company} quarterly report, period ended {ended}\n\n## Statements of Income\n\n(In millions)\n\n"
        f"| | Three months ended {ended} |\n|---|---|\n| Total net sales | {sales:,} |\n| Rent | {sales // 9} |\n\n"
        "We sell through shops and by post, and revenue depends on the season.\n"
    )


def test_the_sample_answers_each_of_its_questions_with_tables_and_sources_in_view():
    workspace = create_sample("local")
    assert research(workspace).state == "done"
    assert_sound(workspace)
    growth, operators, costs, risks = sections(workspace).values()
    assert "| Market revenue (million crowns) | 214 | 331 | 502 | 688 |" in growth
    assert "**Veldmark electric ferry market review 2031 (fictional)**" in growth
    assert "Skerry Line still leads with 41% of passengers" in operators
    assert "| Diesel ferry: total running cost | 176 | 184 | 197 | 205 |" in costs
    assert "battery wear" in risks
    first = compose(workspace).parts[0]
    assert (first.section.title, first.section.role) == ("Key Takeaways", "takeaways")
    assert first.text.count("\n- ") >= 3
    assert all("fictional" in source.title.lower() for source in workspace.sources.all())


@pytest.mark.parametrize("topic", ["How has Acme's revenue changed?", "acme revenue trend"])
def test_a_question_about_change_gets_each_period_in_order_from_that_company_only(tmp_path, topic):
    ends = ["September 30, 2022", "March 31, 2023", "December 31, 2022"]
    documents = {
        f"{company}{n}.md": quarterly_report(company, ended, base + n)
        for company, base in (("Acme", 4100), ("Globex", 7200))
        for n, ended in enumerate(ends)
    }
    workspace = researched(tmp_path, topic, documents)
    assert_sound(workspace)
    series = sections(workspace)["Main findings"]
    assert series.index("4,100") < series.index("4,102") < series.index("4,101")
    assert "7,20" not in body(workspace) and "Globex" not in body(workspace)
    assert body(workspace).count("depends on the season") <= 1


def test_a_row_that_is_not_plainly_the_measure_makes_no_series(tmp_path):
    rows = "| Cash | 7 |\n| Cash paid for interest | 51 |\n| Operating cash flows from leases | 12 |\n"
    text = "# Acme annual report {0}\n\n## Notes\n\n| | {0} |\n|---|---|\n" + rows + "\nCash flow was strong in {0}.\n"
    reports = {f"{year}.md": text.format(year) for year in (2022, 2023)}
    workspace = researched(tmp_path, "How did Acme's cash flow change?", reports)
    assert "| Period |" not in body(workspace) and "interest" not in compose(workspace).parts[0].text


def test_takeaways_reach_the_newest_period_when_the_whole_series_does_not_fit(tmp_path):
    reports = {f"{y}.md": quarterly_report("Acme", f"June 30, {y}", y) for y in range(2016, 2024)}
    first = compose(researched(tmp_path, "How has Acme's revenue changed?", reports, words=300)).parts[0].text
    assert "2,023" in first and "2,016" not in first


def test_only_the_period_that_is_asked_about_is_quoted(tmp_path):
    ends = ["March 31, 2023", "June 30, 2023", "September 30, 2023"]
    reports = {f"{n}.md": quarterly_report("Acme", end, 4100 + n) for n, end in enumerate(ends)}
    text = body(researched(tmp_path, "What were Acme's net sales in Q2 2023?", reports))
    assert re.findall(r"4,10\d", text) == ["4,101"]


@pytest.mark.parametrize(
    "form",
    [
        "☐ {}\n\n☒ {}",
        "- [ ] {}\n- [x] {}",
        "{} ☐\n\n{} ☒",
        "| Statement | True |\n|---|---|\n| {} | ☐ |\n| {} | ☒ |",
        "☐ {}",
    ],
)
def test_a_statement_beside_an_empty_box_is_not_quoted_as_made(tmp_path, form):
    text = "# Form\n\n" + form.format("The supplier has been fined in the last five years.", "The supplier is new.")
    text += "\n\n## Address\n\nThe supplier has its office in Leeds.\n"
    workspace = researched(tmp_path, "Has the supplier been fined?", {"form.md": text})
    assert "been fined in" not in "".join(part.text for part in compose(workspace).parts)


def test_staff_turnover_is_not_sales(tmp_path):
    text = f"{quarterly_report('Acme', 'June 30, 2023', 4100)}\n## People\n\nStaff turnover fell to 9% this year.\n"
    found = body(researched(tmp_path, "What is Acme's staff turnover?", {"acme.md": text}))
    assert "9%" in found and "4,100" not in found


def test_every_takeaway_and_quotation_stands_under_whose_it_is_and_when(tmp_path):
    said = {
        "Acme": "Our supply of steel depends on 2 mills abroad.",
        "Globex": "Floods in the north halted our supply for 9 days.",
    }
    reports = {f"{name}.md": f"# {name} annual report 2023\n\n## Risks\n\n{text}\n" for name, text in said.items()}
    for part in compose(researched(tmp_path, "Supply risks", reports)).parts:
        for name, text in said.items():
            assert re.search(rf"\*\*{name}, annual report\*\* · FY2023.*\n\n[->] {text}", part.text)


def test_certificates_and_contents_are_not_quoted(tmp_path):
    contents = "\n".join(f"- Report on the controls of the company and its {x} {n}" for n, x in enumerate("abcd", 3))
    text = (
        f"# Report\n\n## Overview\n\n{contents}\n\n## Controls\n\nOur controls failed twice in the spring.\n\n"
        "## Exhibit\n\nI, Jane Roe, certify that: I have reviewed the controls of this company with care.\n\n"
        "## Part two\n\nThe officers have evaluated the controls of the company.\n"
    )
    found = body(researched(tmp_path, "Controls of the company", {"report.md": text}))
    assert "failed twice" in found and found.count("[S") == 1


def annual_report(year, pumps, hoses):
    total = pumps[0] + hoses[0] + 50, pumps[1] + hoses[1] + 50
    return (
        f"# Acme annual report {year}\n\n## Statements of Income\n\n(In millions)\n\n"
        f"| | {year} | {year - 1} |\n|---|---|---|\n"
        f"| Revenue | {total[0]} | {total[1]} |\n| Rent | 7 | 6 |\n\n## Products\n\n(In millions)\n\n"
        f"| | {year} | {year - 1} |\n|---|---|---|\n| Hoses | {hoses[0]} | {hoses[1]} |\n"
        f"| Pumps | {pumps[0]} | {pumps[1]} |\n| Spares | 50 | 50 |\n| Group | {total[0]} | {total[1]} |\n\n"
        f"## Customers\n\nOne customer accounted for {year - 2010}% of Acme's revenue.\n\n"
        f"## Hoses\n\nHoses revenue increased {hoses[0] - hoses[1]} million, due to higher prices.\n\n"
        f"## Spares\n\nRevenue was {year - 1990} million, down 2% because of a strike at the depot.\n\n"
        f"## Pumps\n\nPumps revenue increased {pumps[0] - pumps[1]} million from a year ago. "
        f"Orders were driven by the floods of {year} along the northern rivers.\n"
    )


def test_a_question_about_change_opens_with_the_series_and_quotes_what_moved(tmp_path):
    reports = {
        "2022.md": annual_report(2022, (300, 200), (110, 100)),
        "2023.md": annual_report(2023, (700, 300), (125, 110)),
    }
    workspace = researched(tmp_path, "How did Acme's revenue change, and what drove it?", reports)
    assert_sound(workspace)
    first, (findings,) = compose(workspace).parts[0].text, sections(workspace).values()
    assert findings.index("350") < findings.index("460") < findings.index("875") < findings.index("Pumps revenue")
    assert "875" in first and "floods of 2023" in findings


def test_a_breakdown_is_quoted_whole_and_a_table_that_is_cut_says_so(tmp_path):
    others = "".join(f"| {name} | {len(name)} |\n" for name in ("Vans", "Sheds", "Drivers", "Licences", "Computers"))
    table = "| | Tonnes |\n|---|---|\n| Tea | 310 |\n| Coffee | 120 |\n| Cocoa | 70 |\n| All crops | 500 |\n"
    text = body(researched(tmp_path, "How much coffee?", {"farm.md": f"# Farm\n\n{table}{others}"}))
    assert table.partition("---|\n")[2].strip() in text
    assert "Sheds" not in text and "(selected rows)" in text


def test_companies_that_are_compared_each_get_their_own_figures(tmp_path):
    documents = {
        f"{company}{year}.md": quarterly_report(company, f"June 30, {year}", base + year)
        for company, base in (("Acme", 1000), ("Globex", 5000))
        for year in (2022, 2023)
    }
    texts = sections(researched(tmp_path, "Compare Acme and Globex revenue over time", documents))
    assert re.findall(r"\d,\d+", texts["Acme revenue over time"])[:2] == ["3,022", "3,023"]
    assert re.findall(r"\d,\d+", texts["Globex revenue over time"])[:2] == ["7,022", "7,023"]
    assert "7,02" not in texts["Acme revenue over time"]


def test_the_same_words_with_another_figure_or_period_are_no_repeat(tmp_path):
    said = ["12% in 2022", "12% in 2023", "15% in 2023", "15% in 2023"]
    documents = {f"{n}.md": f"# Bulletin {'ABCD'[n]}\n\nTea exports rose {text}.\n" for n, text in enumerate(said)}
    text = body(researched(tmp_path, "Tea exports", documents))
    assert [text.count(one) for one in said[:3]] == [1, 1, 1]


def test_markup_figures_in_titles_and_boilerplate_do_no_harm(tmp_path):
    page = article(
        '10 "facts": tea is up 45% at www.example.org',
        "# Tea exports *rose* by 5% [S9.1] <b>last</b> year_end.",
        "We use cookies to show tea exports. Subscribe now for more on tea exports.",
        "Tea exports go mostly to Pakistan. They reach it by sea.",
        published="2024-05-01",
    )
    workspace = researched(tmp_path, "Top 10 tea exports", {"page.html": page})
    assert_sound(workspace)
    text = body(workspace)
    assert r"\*rose\* by 5% \[S9.1\] \<b>" in text and "facts" in text and "2024-05-01" in text
    assert "cookies" not in text and "Subscribe" not in text
    assert all(workspace.files.read(note).text.startswith("# Top") for note in workspace.notes())


@pytest.mark.parametrize("unanswered", ["How do penguins raise chicks?", "How much tea did Brazil export?"])
def test_a_question_without_an_answer_is_said_to_have_none(tmp_path, unanswered):
    workspace = researched(tmp_path, f"How much tea did Kenya export? {unanswered}", {"tea.md": TEA})
    assert sections(workspace)[unanswered].strip() == NOTHING
    assert [gap.subject for gap in workspace.open_gaps()] == [unanswered]
    assert written(workspace, Section(unanswered)) == NOTHING


def test_an_answer_in_other_words_is_put_first_only_by_the_model_of_meaning(tmp_path, monkeypatch):
    documents = {
        "picnic.md": "# Diary\n\nBecause of rain, the company staff picnic was moved.\n",
        "pay.md": "# Survey\n\nMany employees resigned from the company over low pay.\n",
    }

    def first_quotation(folder):
        folder.mkdir()
        text = body(researched(folder, "Did staff quit the company because of their wages?", documents))
        return re.search("^> (.*)", text, re.MULTILINE)[1]

    assert "picnic" in first_quotation(tmp_path / "by words")
    monkeypatch.delenv("FSR_EMBEDDINGS")
    assert "resigned" in first_quotation(tmp_path / "by meaning")


def test_a_numbered_heading_does_not_cost_a_quotation_its_source_line(tmp_path):
    workspace = researched(
        tmp_path, "Tea exports", {"a.md": "# Survey 17\n\n## 6. Trade\n\nTea exports go by sea now.\n"}
    )
    assert_sound(workspace)
    assert "**Survey 17** · undated · *Trade*" in body(workspace)


def test_the_analysts_headings_are_the_sections(tmp_path):
    workspace = researched(tmp_path, "Kenyan tea", {"tea.md": TEA}, headings=("Exports", "Risks"))
    texts = sections(workspace)
    assert list(texts) == ["Exports", "Risks"]
    assert "522 million" in texts["Exports"] and "Drought is a risk" in texts["Risks"]


def test_an_agents_note_is_answered_with_the_passages_that_it_cites(tmp_path):
    workspace = researched(tmp_path, "Tea exports", {"tea.md": TEA})
    Gate(workspace).admit("knowledge_base/weather/dry.md", "# Dry\n\nDry spells hurt growers. [S1.2]", replaces=None)
    text = written(workspace, Section("Hazards ahead", evidence=("weather",)))
    assert "> Drought is a risk to tea farms. [S1.2]" in text and "522" not in text


def test_unchanged_evidence_leaves_the_text_as_it_is(tmp_path):
    workspace = researched(tmp_path, "Tea exports", {"tea.md": TEA})
    section = Section("Tea exports")
    current = written(workspace, section).replace("\n\n", "\n\n\n")
    assert written(workspace, section, current) == current


def test_a_chinese_topic_gets_a_chinese_digest(tmp_path):
    text = "# 报告\n## 出口\n2023年茶叶出口增长12%。其中绿茶占八成。\n## 风险\n干旱是茶叶生产的最大风险。\n"
    workspace = researched(tmp_path, "茶叶出口如何变化？茶叶生产有哪些风险？", {"茶.md": text})
    assert_sound(workspace)
    exports, risks = sections(workspace).values()
    assert "2023年茶叶出口增长12%。" in exports and "干旱" in risks
    assert compose(workspace).parts[0].section.title == "核心要点"


def test_a_source_that_shares_only_small_words_with_a_german_question_is_not_quoted(tmp_path):
    documents = {
        "a.md": "# Wetter\n\nIm Oktober fiel in Deutschland mehr Regen als in jedem anderen Monat des Jahres.\n",
        "b.md": "# Armut\n\nWie es heißt, sind in Russland 12 % der Menschen arm, und das ist viel für das Land.\n",
    }
    parts = compose(researched(tmp_path, "Wie viel Regen fiel in Deutschland?", documents)).parts
    assert all("Oktober" in part.text and "Russland" not in part.text for part in parts)


def test_a_takeaway_says_what_a_study_found_and_not_what_it_set_out_to_do(tmp_path):
    text = (
        "# A trial\n\n## Background\n\nWe ran this trial to determine whether green tea lowers blood pressure.\n\n"
        "## Conclusions\n\nAfter a year of green tea, blood pressure was lower than with water.\n"
    )
    first = compose(researched(tmp_path, "Does green tea lower blood pressure?", {"a.md": text})).parts[0].text
    assert "After a year" in first and "to determine" not in first


def test_words_that_only_ask_are_told_from_the_matter_by_their_meaning(monkeypatch):
    monkeypatch.delenv("FSR_EMBEDDINGS")
    assert matter_of("What can be said regarding Kenya's tea harvest?") == ["Kenya", "tea", "harvest"]


def test_the_digests_own_words_are_in_the_language_of_the_report(tmp_path):
    text = "# Spedition\n\nDie Spedition beschäftigt inzwischen 840 Fahrer an drei Standorten.\n"
    texts = sections(researched(tmp_path, "Wie viele Fahrer beschäftigt die Spedition?", {"a.md": text}))
    assert texts["Ergebnisse"].startswith("**Spedition** · ohne Datum")


def test_a_long_chinese_request_is_answered_part_by_part_and_not_by_a_file_that_repeats_it(tmp_path):
    topic = "收集整理目前云南茶叶实际产量和出口状况，特别研究得出云南的茶农有哪些困难，并评估巴西咖啡的价格"
    text = "## 产量\n云南茶叶产量为53万吨，出口占一成。\n## 茶农\n云南茶农最大的困难在于缺少采摘工人。\n"
    workspace = researched(tmp_path, topic, {"tea_001.md": text, "index.json": f'[{{"id": 1, "prompt": "{topic}"}}]'})
    output, farmers, coffee = sections(workspace).values()
    assert "53万吨" in output and "采摘工人" in farmers and not cited_ids(coffee)
    assert "prompt" not in body(workspace) and "…" not in body(workspace)


def test_a_later_round_searches_for_what_the_first_pointed_to_and_then_stops(tmp_path):
    pages = {
        f"/{n}": article(f"Tea exports {n}", f"Tea exports grew {n + 2}% because of the Mombasa auction.")
        for n in range(10)
    }
    pages["/late"] = article("Port news", "Brokers at the Mombasa auction sold 417 lots of tea for export by ship.")

    def search(request):
        asked = "mombasa" in request.fields["query"].lower()
        paths = ["/late"] if asked else list(pages)[:10]
        return as_json({"results": [{"url": site.url + path, "title": "", "content": ""} for path in paths]})

    with Site(pages) as site:
        site.pages["/search"] = search
        (tmp_path / "one").mkdir()
        one = researched(tmp_path / "one", "Tea exports", {}, site.credentials(), rounds=1)
        nine = researched(tmp_path, "Tea exports", {}, site.credentials(), rounds=9)
    assert "417 lots" not in body(one) and "417 lots" in body(nine)
    assert len(nine.rounds.read()) < 5 and nine.todos.open() == []
    assert {query.scope for query in nine.queries.read()} == {"web", "archive"}


def test_a_failed_search_leaves_its_todo_open_and_the_documents_are_still_used(tmp_path):
    with Site({"/search": Response(status=403)}) as site:
        workspace = researched(tmp_path, "Tea exports", {"tea.md": TEA}, site.credentials(), web=True, rounds=1)
    assert "522 million" in body(workspace)
    assert [todo.question for todo in workspace.todos.open()] == ["Tea exports"]


def test_no_evidence_no_report(tmp_path):
    with pytest.raises(FsrError, match="No evidence was found"):
        researched(tmp_path, "How do penguins raise chicks?", {"tea.md": TEA})


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("Wie viele Fahrer hat die Spedition?", "Am 30. Juni 2022 beschäftigte die Spedition 840 Fahrer."),
        ("כמה נהגים יש בחברה?", "בסוף השנה עבדו בחברה 840 נהגים בכל רחבי הארץ."),
    ],
)
def test_a_sentence_with_few_small_letters_is_a_takeaway_in_a_language_that_writes_so(tmp_path, question, sentence):
    workspace = researched(tmp_path, question, {"report.txt": sentence})
    assert f"- {sentence[:-1]}" in "".join(part.text for part in compose(workspace).parts)
