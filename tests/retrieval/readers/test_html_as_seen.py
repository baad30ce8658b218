import pytest

from fsr_core.retrieval.readers import read
from fsr_core.workspace.tables import Table
from tests.retrieval.readers.test_webpage import BODY, MENU, page, text_of

STYLE = """<style>.up{vertical-align:super} .old{text-decoration:line-through} .off, .small-screen{display:none}
@media (min-width:9em){.small-screen{display:block} .print{display:none}}</style>"""


def last_line(markup):
    document = read(page(f"{BODY}{markup}", STYLE).encode(), "x")
    return document.passages[-1].text.rpartition("failed.\n")[2], document.unread


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("240<sup>1</sup> trucks", "240^1 trucks"),
        ('36<sup><a href="#n">[2]</a></sup> bays', "36^2 bays"),
        ('$85<span class="up">3</span> a day', "$85^3 a day"),
        ('$85<span style="position:relative; top:-.4em">3</span>5 vans', "$85^3 5 vans"),
        ("5 × 10<sup>−4</sup>, the 2<sup>nd</sup> time", "5 × 10^-4, the 2nd time"),
        ("CO<sub>2</sub> and 101<sub>2</sub>", "CO2 and 101_2"),
        ('50 <font face="Symbol">m</font>g', "50 µg"),
        ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> days", "1 1/2 days"),
        ('<input type="checkbox"> Fined <input type="checkbox" checked> Insured', "☐ Fined ☒ Insured"),
        ('Turnover: <input value="$4,820"> on <time>4 June</time>', "Turnover: $4,820 on 4 June"),
        ('<span class="small-screen">Both</span> <span class="print">show</span>', "Both show"),
    ],
)
def test_a_sentence_reads_as_a_browser_shows_it(markup, shown):
    assert last_line(f"<p>{markup}</p>") == (shown, ())


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("<del>2</del><ins>3</ins>", "struck-out text"),
        ('<span class="old">2</span>3', "struck-out text"),
        ('<span class="off">2</span>3', "hidden text"),
        ('<span style="visibility: hidden">2</span>3', "hidden text"),
    ],
)
def test_struck_and_hidden_text_is_left_out_and_named(markup, reason):
    assert last_line(f"<p>The fee is {markup}%.</p>") == ("The fee is 3%.", (reason,))


def test_markdown_is_read_in_the_same_way():
    document = read(b"The fee is ~~2~~3% of 240<sup>1</sup>.\n\n- [ ] Fined\n- [x] Insured\n\n7. Seventh\n", "a.md")
    assert document.passages[0].text == "The fee is 3% of 240^1.\n☐ Fined\n☒ Insured\n7. Seventh"
    assert document.unread == ("struck-out text",)


def test_clauses_keep_their_numbers():
    assert last_line('<ol start="4" type="i"><li>Deliver.</li><li><p>Pay.</p></li></ol>')[0] == "iv. Deliver.\nv. Pay."


def test_thousands_of_unclosed_tags_lose_nothing():
    source = "".join(f"<div><font>Paragraph {n} of the old page." for n in range(3000))
    assert text_of(source.encode()).count("of the old page") == 3000


def test_the_unit_line_in_a_box_above_a_table_stays_with_it():
    table = "<div>(In millions)</div><div><table><tr><th>Item<th>2024<tr><td>Sales<td>4,689</table></div>"
    assert Table.parse(read(page(BODY + table).encode(), "x").passages[-1].text).lead == ("(In millions)",)


def test_an_article_split_over_several_boxes_is_whole():
    end = "The board will look at the matter again next autumn, when the harvest is in."
    boxes = (f'<div class="article-body">{part}</div><aside>Advert</aside>' for part in (BODY * 3, f"<p>{end}</p>"))
    assert text_of(f"<html><body>{MENU}<div>{''.join(boxes)}</div></body></html>".encode()).endswith(end)


@pytest.mark.parametrize(("byline", "date"), [("<p>Published 4 June 2024</p>", "2024-06-04"), ("", "")])
@pytest.mark.parametrize("other", ["<h2>References</h2><ol><li>Orle. {}</li></ol>", '<div class="comments">{}</div>'])
def test_a_page_s_date_is_its_own(byline, date, other):
    cited = other.format('<time datetime="2009-03-12">12 March 2009</time>')
    assert read(page(f"<h1>Silt</h1>{byline}{BODY}{cited}").encode(), "x").published == date


@pytest.mark.parametrize(
    ("markup", "is_seen"),
    [
        ('<span style="color:#fff">390</span>', False),
        ('<font color="#fefefe"><b>390</b></font>', False),
        ('<span style="color:transparent">390</span>', False),
        ('<span style="background:black">390</span>', False),
        ('<span class="navy"><i style="color:rgb(0,0,128)">390</i></span>', False),
        ('<span class="offer"><b><i class="earlier">390</i></b></span>', False),
        ('<i class="earlier">390</i>', True),
        ('<span class="offer"><b><u>390</u></b></span>', True),
        ('<span class="navy"><i style="color:white">390</i></span>', True),
        ('<span style="color:white"><b style="color:red">390</b></span>', True),
        ('<span style="color:white; background:url(sea.jpg)">390</span>', True),
        ('<span style="color:white; background-color:black; background-image:none">390</span>', True),
        ('<span style="color:white; position:absolute">390</span>', True),
        ('<span class="wide" style="color:white">390</span>', True),
    ],
)
def test_the_pages_own_rules_and_colours_decide_what_is_seen(markup, is_seen):
    style = """<style>.navy{background-color:navy} .offer .earlier, .offer > u{text-decoration:line-through}
    @media (min-width:9em){.wide{background:black}}</style>"""
    document = read(page(f"{BODY}<p>The rent is 455 {markup} a month.</p>", style).encode(), "x")
    assert document.passages[-1].text.endswith(f"The rent is 455 {'390 ' * is_seen}a month.")
    assert len(document.unread) == (not is_seen)


def test_a_page_that_is_all_white_is_read_and_a_reset_of_its_marks_joins_no_digits():
    style = "<style>body{color:#fff} sup{vertical-align:baseline}</style>"
    assert text_of(page(f"{BODY}<p>It has 240<sup>1</sup> trucks.</p>", style).encode()).endswith(
        "It has 240^1 trucks."
    )


def test_under_a_linked_style_sheet_the_usual_classes_count_and_the_rest_is_said_to_be_unknown():
    prices = '<i class="line-through">$60</i> <i class="d-none">$40</i> <i class="hidden md:inline">only</i>'
    body = f'{BODY}<p>It costs {prices} <b style="color:white">$55</b> a night.</p>'
    document = read(page(body, '<link rel="stylesheet" href="site.css">').encode(), "x")
    assert document.passages[-1].text.endswith("It costs only $55 a night.")
    assert [notice.partition(" (")[0] for notice in document.unread] == [
        *("struck-out text", "hidden text", "linked style sheets")
    ]


@pytest.mark.parametrize(
    ("markup", "unread"),
    [
        ('<figure><img src="chart.png"><figcaption>Sales</figcaption></figure>', ("a picture",)),
        ('<div><img src="chart.png" width="600" height="400"></div>', ("a picture",)),
        ('<p><img src="logo.png" width="120" height="40"></p>', ()),
        ('<p>Well done <img src="smile.png"></p>', ()),
    ],
)
def test_a_picture_in_the_text_is_named_unless_it_is_small(markup, unread):
    assert last_line(markup)[1] == unread
