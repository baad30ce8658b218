import time
from datetime import date, timedelta
from email.utils import formatdate

import pytest

from fsr_core.errors import FsrError, SearchError
from fsr_core.retrieval.web.client import Hit, try_search
from fsr_core.settings import Credentials, Endpoint
from tests.support.site import TEA, Response, article, as_json, in_turn, redirect

either_provider = pytest.mark.parametrize("provider", ["tavily", "searxng"])
KEY = "marker-key"


def keyed(site, key=KEY):
    return site.credentials(tavily=Endpoint(key=key, base_url=site.url))


def results(*rows):
    return as_json({"results": [{"url": url, "published_date": day} for url, day in rows]})


@either_provider
def test_search_gives_hits_and_contacts_only_the_chosen_provider(internet, provider):
    site = internet.site({"/tea": Response(TEA, published="2024-03-01"), "/cocoa": article("Cocoa", "Prices rose.")})
    web = internet.web(Credentials(**{provider: Endpoint(base_url=site.url + "/")}), search=provider)
    (hit,) = web.search("Kenya  tea")
    assert hit == Hit(f"{site.url}/tea", "Tea exports", hit.snippet, "2024-03-01") and "522" in hit.snippet
    assert web.search("zinc") == []
    assert (site.searches, internet.dialled, internet.looked_up) == (["Kenya tea", "zinc"], ["127.0.0.1"], [])


@pytest.mark.parametrize("key", [KEY, ""])
def test_tavily_gets_the_scope_in_its_own_terms_and_nothing_from_the_environment(internet, monkeypatch, key):
    for name in ("TAVILY_API_KEY", "TAVILY_PROJECT", "TAVILY_ORG_ID"):
        monkeypatch.setenv(name, "someone-elses")
    site = internet.site()
    scope = {"allow_domains": ("*.gov", "gov.uk", "a.example"), "deny_domains": ("b.example",)}
    internet.web(keyed(site, key), since=date(2024, 1, 1), until=date(2024, 6, 30), **scope).search("tea", limit=5)
    (request,) = site.requests
    assert request.fields == {
        "query": "tea",
        "max_results": 5,
        "include_domains": ["*.gov", "gov.uk", "*.gov.uk", "a.example"],
        "exclude_domains": ["b.example"],
        "start_date": "2024-01-01",
        "end_date": "2024-06-30",
        "include_published_date": True,
    }
    access = request.headers.get("authorization"), request.headers.get("x-tavily-access-mode")
    assert access == ((f"Bearer {KEY}", None) if key else (None, "keyless"))
    assert "someone-elses" not in str(request)


def test_tavilys_reason_for_a_refusal_is_passed_on(internet):
    site = internet.site({"/search": as_json({"detail": {"error": f"All domains are invalid for {KEY}."}}, 400)})
    with pytest.raises(SearchError, match=r"All domains are invalid for \[key\]"):
        internet.web(keyed(site)).search("tea")


@pytest.mark.parametrize("status", [432, 433])
def test_without_credit_searches_fail_and_tavily_is_not_asked_again(internet, status):
    site = internet.site({"/search": Response(status=status)})
    web = internet.web(keyed(site))
    for query in ("tea", "coffee"):
        with pytest.raises(SearchError, match="TAVILY_API_KEY has no credit"):
            web.search(query)
    assert site.searches == ["tea"]


def test_searxngs_limiter_is_named(internet):
    site = internet.site({"/search": Response(b"Too Many Requests", 429)})
    with pytest.raises(SearchError, match=r"server\.limiter"):
        internet.web(site.credentials(), search="searxng").search("tea")


def test_searxng_gets_the_scope_and_a_query_without_commands(internet):
    site = internet.site()
    scope = {"allow_domains": ("a.example", "b.example"), "deny_domains": ("x.a.example",)}
    credentials = Credentials(searxng=Endpoint(base_url=site.url.replace("//", "//ann:secret@")))
    internet.web(credentials, search="searxng", since=date.today() - timedelta(9), **scope).search("!!g tea :fr Yahoo!")
    query = "g tea fr Yahoo! site:a.example OR site:b.example -site:x.a.example"
    assert site.requests[0].fields == {"q": query, "format": "json", "time_range": "month"}
    assert site.requests[0].headers["authorization"] == "Basic YW5uOnNlY3JldA=="


@either_provider
def test_what_a_provider_lets_through_is_filtered_again(internet, provider):
    good = [("https://a.example/1", "Tue, 05 Mar 2024 10:00:00 GMT"), ("https://docs.a.example/2", None)]
    bad = [
        *((f"https://{host}/", None) for host in ("nota.example", "a.example.evil.example", "ads.a.example")),
        *(("https://a.example/old", "2019-01-01T00:00:00"), ("javascript:go()", None), (None, None)),
    ]
    site = internet.site({"/search": results(*bad, good[0], ("https://a.example/1?utm_source=x", "soon"), good[1])})
    scope = {"allow_domains": ("https://www.A.example/news",), "deny_domains": ("z.example, *.ads.a.example",)}
    web = internet.web(site.credentials(), search=provider, since=date(2024, 1, 1), **scope)
    assert [(hit.url, hit.published) for hit in web.search("tea")] == [(good[0][0], "2024-03-05"), (good[1][0], "")]
    assert len(web.search("tea", limit=1)) == 1


@pytest.mark.parametrize(
    "busy",
    [
        lambda: Response(status=429, headers={"Retry-After": "60"}),
        lambda: Response(status=503, headers={"Retry-After": formatdate(time.time() + 60, usegmt=True)}),
        lambda: as_json({"error": {"code": "limit", "retry_after_seconds": 60}}, 429),
    ],
)
def test_a_busy_provider_is_asked_again_when_it_says(internet, waits, busy):
    site = internet.site({"/search": in_turn(busy(), results(("https://a.example/", None)))})
    assert len(internet.web(site.credentials()).search("tea")) == 1
    assert waits == [pytest.approx(60, abs=5)]


@either_provider
@pytest.mark.parametrize(
    ("answer", "cause", "asked"),
    [
        (Response(status=429, headers={"Retry-After": "later"}), "limiting.*429", 4),
        (Response(status=429, headers={"Retry-After": "3600"}), "limiting.*429", 1),
        (Response(status=500), "failed.*500", 4),
        (Response(KEY, 403), "refused.*403", 1),
        (redirect("http://elsewhere.example/", 307), "307", 1),
        (Response("<html>Sign in to the guest network"), "_BASE_URL", 1),
        (as_json({"detail": "no"}), "_BASE_URL", 1),
    ],
)
def test_a_failed_search_does_not_look_like_no_results(internet, provider, answer, cause, asked):
    site = internet.site({"/search": answer})
    with pytest.raises(SearchError, match=cause) as raised:
        internet.web(keyed(site), search=provider).search("tea")
    assert (len(site.searches), internet.looked_up) == (asked, [])
    assert KEY not in str(raised.value)


def test_searxng_with_failing_engines_is_a_failed_search(internet):
    site = internet.site({"/search": as_json({"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]})})
    with pytest.raises(SearchError, match="brave: CAPTCHA"):
        internet.web(site.credentials(), search="searxng").search("tea")


def test_the_keyless_limit_says_what_lifts_it(internet):
    site = internet.site({"/search": as_json({"error": {"code": "limit", "retry_after_seconds": 9000}}, 429)})
    with pytest.raises(SearchError, match="TAVILY_API_KEY"):
        internet.web(site.credentials()).search("tea")


@pytest.mark.parametrize(("status", "key"), [(401, KEY), (200, f"{KEY}\nx"), (200, f"“{KEY}”")])
def test_a_bad_key_stops_at_once_and_names_the_setting(internet, status, key):
    site = internet.site({"/search": Response(key, status)})
    with pytest.raises(FsrError, match="TAVILY_API_KEY") as raised:
        try_search("tavily", keyed(site, key))
    assert type(raised.value) is FsrError and KEY not in str(raised.value) and len(site.searches) <= 1


@pytest.mark.parametrize("address", [None, "search.example:8080", "http://search.example:port"])
def test_searxng_without_an_address_names_the_setting(address):
    with pytest.raises(FsrError, match="SEARXNG_BASE_URL") as raised:
        try_search("searxng", Credentials(searxng=Endpoint(base_url=address)))
    assert type(raised.value) is FsrError


@either_provider
def test_the_connection_test_passes_only_when_the_provider_answers(internet, provider):
    site = internet.site()
    try_search(provider, site.credentials())
    internet.routes.clear()
    with pytest.raises(SearchError, match="could not be reached"):
        try_search(provider, site.credentials())


def test_the_key_goes_to_no_page(internet):
    site = internet.site({"/tea": TEA})
    web = internet.web(keyed(site))
    web.read(web.search("tea")[0].url)
    assert [request.target for request in site.requests if KEY in str(request)] == ["/search"]
