import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import date

import pytest
from httpcore2 import ReadTimeout

from fsr_core.errors import SearchError, UnreadableError
from fsr_core.retrieval.web import politeness
from fsr_core.retrieval.web.errors import GoneError
from fsr_core.settings import Credentials
from tests.support.site import TEA, Response, article, in_turn, redirect

NEWS = "http://news.example"


def news(internet, pages):
    return internet.site(pages, host="news.example")


def test_a_page_comes_with_its_final_url_its_bytes_and_its_links(internet):
    hrefs = ["b#part", "b", "/茶", "//other.example/c", "mailto:a@b.example", "#top", "http://[", "javascript:go()"]
    markup = TEA.replace("</article>", "".join(f'<a href="{href}">more</a>' for href in hrefs) + "</article>")
    news(internet, {"/old": redirect("/2023/tea#top", 301), "/2023/tea": markup})
    page = internet.web().read(f"{NEWS}/old")
    assert (page.url, page.original) == (f"{NEWS}/2023/tea", markup.encode())
    assert page.links == (f"{NEWS}/2023/b", f"{NEWS}/茶", "http://other.example/c")


def test_a_cookie_lasts_for_the_redirects_of_one_page(internet):
    gate = Response(status=302, headers={"Location": "/tea", "Set-Cookie": "seen=1"})
    site = news(internet, {"/tea": lambda request: TEA if "cookie" in request.headers else gate})
    web = internet.web()
    assert web.read(f"{NEWS}/tea") == web.read(f"{NEWS}/tea")
    assert site.reads["/tea"] == 4


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (Response(status=404), "gone"),
        (Response(status=410), "gone"),
        (Response(TEA, 403), "blocked"),
        (Response(status=429), "blocked"),
        (Response(status=402), "paywalled"),
        (Response(status=500), "HTTP 500"),
        (Response(""), "empty"),
        (redirect("/page"), "redirects"),
        (redirect("http://a.example:port/"), "redirects"),
        (Response(status=302, headers={"Location": "/page", "Set-Cookie": "a=\xe9\xff"}), "redirects"),
        (article("Tea", "Exports rose last year, and then they", "Subscribe to continue reading."), "paywalled"),
        (TEA.replace("<head>", '<head><script>{"isAccessibleForFree": "False"}</script>'), "paywalled"),
        (article("Just a moment...", "The site needs to review your connection before it goes on."), "blocked"),
        (article("Shop", "You need to enable JavaScript to run this app."), "JavaScript"),
        (article("Attention Required!", "Write to the owner of the site and quote the reference below."), "blocked"),
        (article("Page not found | Tea Board", "It may have been moved. " * 40), "no such page"),
        (article("Seite nicht gefunden", "Bitte prüfen Sie die Adresse."), "no such page"),
        (article("Tea Board", "We and our partners use cookies to personalise ads. " * 20, "Accept all"), "consent"),
    ],
)
def test_an_unreadable_page_names_its_url_and_the_cause(internet, page, cause):
    site = internet.site({"/page": page})
    with pytest.raises(UnreadableError, match=f"{site.url}/page .*{cause}") as raised:
        internet.web(site.credentials()).read(f"{site.url}/page")
    assert isinstance(raised.value, GoneError) == (cause == "gone")


def test_an_article_about_paywalls_is_not_one(internet):
    paragraphs = [f'In trial {n}, a box that said "subscribe to continue reading" lost readers.' for n in range(20)]
    news(internet, {"/": article("Paywalls", *paragraphs)})
    assert internet.web().read(NEWS).document.title == "Paywalls"


@pytest.mark.parametrize("title", ["Missing cargo not found", "Why 404 tea farms closed", "Cookie sales"])
def test_a_short_article_with_a_wall_s_words_is_not_one(internet, title):
    news(internet, {"/": article(title, "Bakers use cookies to sell tea, and shoppers accept higher prices.")})
    assert internet.web().read(NEWS).document.title == title


@pytest.mark.parametrize("known", [True, False])
def test_an_unreachable_page_is_not_gone(internet, known):
    internet.names["news.example"] = ["11.0.0.1"] * known
    with pytest.raises(UnreadableError, match="no connection") as raised:
        internet.web().read(NEWS)
    assert not isinstance(raised.value, GoneError)


def test_a_busy_site_is_asked_again_when_it_says(internet, waits):
    news(internet, {"/tea": in_turn(Response(status=503, headers={"Retry-After": "4"}), TEA)})
    assert internet.web().read(f"{NEWS}/tea").document.title == "Tea exports"
    assert max(waits) == 4


def test_with_the_web_off_the_search_provider_is_not_contacted(internet):
    site = news(internet, {"/tea": Response(TEA, 403)})
    web = internet.web(site.credentials(), web=False)
    with pytest.raises(SearchError, match="web is off"):
        web.search("tea")
    assert internet.dialled == internet.looked_up == []
    with pytest.raises(UnreadableError, match="blocked"):
        web.read(f"{NEWS}/tea")
    assert site.extracts == []


@pytest.mark.parametrize("lists", [{"allow_domains": ("news.example",)}, {"deny_domains": ("blog.example",)}])
def test_the_domain_lists_hold_on_every_hop(internet, lists):
    blog = internet.site({"/": redirect(f"{NEWS}/tea")}, host="blog.example")
    news(internet, {"/tea": TEA, **dict.fromkeys(["/away", "/robots.txt"], redirect("http://blog.example/"))})
    web = internet.web(**lists)
    assert web.read(f"{NEWS}/tea").document.title == "Tea exports"
    for url in ("http://BLOG.example./", f"{NEWS}/away"):
        with pytest.raises(UnreadableError, match="domain lists"):
            web.read(url)
    assert blog.connections == 0


def test_the_date_range_holds_for_the_date_on_the_page_or_else_in_search(internet):
    days = ("2023-12-31", "2024-01-01", "2024-06-30", "2024-07-01")
    site = internet.site({f"/{day}": article("Coffee", "Prices held steady.", published=day) for day in days})
    site.pages.update({"/undated": TEA, "/old": Response(TEA, published="2019-05-01")})
    web = internet.web(site.credentials(), since=date(2024, 1, 1), until=date(2024, 6, 30))
    web.search("tea")
    assert [web.read(f"{site.url}/{p}").document.published for p in (*days[1:3], "undated")] == [*days[1:3], ""]
    for path in (days[0], days[3], "old"):
        with pytest.raises(UnreadableError, match="date range"):
            web.read(f"{site.url}/{path}")


def test_robots_txt_is_fetched_once_and_honoured_on_every_hop(internet):
    rules = "\ufeffUser-agent: fs-researcher\nDisallow: /private\n\nUser-agent: *\nDisallow: /tea"
    site = news(internet, {"/robots.txt": rules, "/tea": TEA, "/private": TEA, "/away": redirect("/private")})
    web = internet.web(site.credentials())
    with ThreadPoolExecutor(6) as pool:
        assert {page.document.title for page in pool.map(web.read, [f"{NEWS}/tea"] * 12)} == {"Tea exports"}
    for path in ("/private", "/away", "/tea/../private", "/%70rivate"):
        with pytest.raises(UnreadableError, match=r"robots\.txt"):
            web.read(NEWS + path)
    assert [request.target for request in site.requests].count("/robots.txt") == 1
    assert "/private" not in site.reads and not site.extracts


def test_a_failing_robots_txt_closes_the_site_until_it_answers(internet):
    site = news(internet, {"/robots.txt": Response(status=500), "/tea": TEA})
    web = internet.web()
    with pytest.raises(UnreadableError, match=r"robots\.txt is unavailable"):
        web.read(f"{NEWS}/tea")
    site.pages["/robots.txt"] = Response(status=403)
    assert web.read(f"{NEWS}/tea").document.title == "Tea exports"


@pytest.mark.parametrize(("rules", "gap"), [("", 5), ("Crawl-delay: 8", 8), ("Crawl-delay: 9000", 10)])
def test_requests_to_one_host_are_spaced_unless_it_is_allowed(internet, waits, monkeypatch, rules, gap):
    monkeypatch.setattr(politeness, "GAP_SECONDS", 5)
    monkeypatch.setattr(politeness, "time", type("Still", (), {"monotonic": lambda: 0}))
    site = news(internet, {"/robots.txt": f"User-agent: *\n{rules}", "/": TEA})
    internet.site({"/": TEA}, host="blog.example")
    web = internet.web(site.credentials())
    for url in (NEWS, "http://blog.example", NEWS, site.url, site.url, NEWS):
        web.read(url)
    assert waits == [0, 0, gap, 2 * gap]


def test_tavily_extracts_a_public_page_that_refuses_us(internet):
    tavily = internet.site({"/tea": TEA})
    news(internet, {"/tea": Response(status=403)})
    page = internet.web(tavily.credentials()).read(f"{NEWS}/tea")
    assert (page.url, page.document.title, tavily.extracts) == (f"{NEWS}/tea", "Tea exports", [f"{NEWS}/tea"])
    assert "522 million" in page.document.passages[0].text


@pytest.mark.parametrize(
    "shell",
    [article("Shop", "You need to enable JavaScript to run this app."), '<html><div id="app"></div><script></script>'],
)
def test_tavily_extracts_a_page_that_needs_javascript(internet, shell):
    tavily = internet.site({"/tea": TEA})
    news(internet, {"/tea": shell})
    assert internet.web(tavily.credentials()).read(f"{NEWS}/tea").document.title == "Tea exports"
    assert tavily.requests[0].fields["extract_depth"] == "advanced"


@pytest.mark.parametrize("slow", ["/tea", "/robots.txt"])
def test_tavily_extracts_a_page_that_times_out_once_robots_txt_has_permitted_it(internet, slow):
    tavily, stalled = internet.site({"/tea": TEA}), []

    def time_out_a_stalled_request():
        if stalled:
            raise stalled.pop()

    news(internet, {slow: lambda _: stalled.append(ReadTimeout()) or time.sleep(600)})
    web = internet.web(tavily.credentials(), time_out_a_stalled_request)
    with nullcontext() if slow == "/tea" else pytest.raises(UnreadableError, match="too slow"):
        assert web.read(f"{NEWS}/tea").document.title == "Tea exports"
    assert bool(tavily.extracts) == (slow == "/tea")


@pytest.mark.parametrize(
    ("path", "refusal"),
    [
        ("/tea", Response(b"<h1>Your Request Originates from an Undeclared Automated Tool</h1>", 403)),
        ("/robots.txt", Response(b"Please set a user-agent and respect our robot policy", 429)),
    ],
)
def test_a_site_that_wants_a_contact_names_the_setting_and_is_read_with_one(internet, path, refusal):
    news(internet, {"/tea": TEA, path: lambda request: TEA if "@" in request.headers["user-agent"] else refusal})
    notices = []
    with pytest.raises(UnreadableError, match="Contact in Settings, or in FSR_CONTACT"):
        internet.web(notice=notices.append, search="searxng").read(f"{NEWS}/tea")
    assert "FSR_CONTACT" in notices[0]
    assert internet.web(Credentials(contact="Ann ann@example.org")).read(f"{NEWS}/tea").document.title == "Tea exports"


@pytest.mark.parametrize("answer", [None, Response(status=500)])
def test_a_failed_extract_leaves_the_first_cause(internet, answer):
    tavily = internet.site({"/extract": answer} if answer else {})
    news(internet, {"/tea": Response(status=403)})
    with pytest.raises(UnreadableError, match=r"blocked.*403"):
        internet.web(tavily.credentials()).read(f"{NEWS}/tea")
    assert tavily.extracts


@pytest.mark.parametrize("case", ["searxng", "intranet", "from intranet", "login", "gone", "known to the proxy only"])
def test_other_urls_are_never_told_to_tavily(internet, monkeypatch, case):
    tavily = internet.site({"/tea": TEA})
    site = news(internet, {"/tea": Response(status={"login": 401, "gone": 404}.get(case, 403))})
    site.pages["/out"] = redirect(f"{NEWS}/tea?from=merger-plan")
    if case == "known to the proxy only":
        monkeypatch.setenv("HTTP_PROXY", site.url)
        internet.names.clear()
    url = {"intranet": f"{site.url}/tea", "from intranet": f"{site.url}/out"}.get(case, f"{NEWS}/tea")
    with pytest.raises(UnreadableError, match="HTTP 40"):
        internet.web(tavily.credentials(), search="searxng" if case == "searxng" else "tavily").read(url)
    assert tavily.connections == 0
