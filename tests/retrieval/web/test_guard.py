import pytest

from fsr_core.errors import UnreadableError
from fsr_core.settings import Credentials
from tests.support.site import TEA, Response, redirect

PRIVATE = [
    *("127.0.0.1", "127.8.8.8", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1"),
    *("192.0.0.99", "224.0.0.99", "::1", "::", "fe80::1", "fd12::1", "fec0::1", "ff02::1", "::ffff:127.0.0.1"),
    *("::ffff:a01:203", "::10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::1", "2001:0:a01:203::1"),
]


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_refused_as_a_literal_and_as_a_dns_answer(internet, address):
    internet.names["shop.example"] = [address]
    for host in (f"[{address}]" if ":" in address else address, "shop.example"):
        with pytest.raises(UnreadableError, match=r"private address.*FSR_ALLOW_HOSTS"):
            internet.web().read(f"http://{host}/")
    assert internet.dialled == []


@pytest.mark.parametrize(
    "url",
    [
        *(f"http://{host}/" for host in ("2130706433", "0x7f000001", "0177.0.0.1", "127.1", "0x7f.1", "127.0.0.1.")),
        *("http://%31%32%37.0.0.1/", "http://１２７.0.0.1/", "http://localhost/", "http://app.localhost./"),
        *("http://[fe80::1%25eth0]/", "http://news.example@127.0.0.1/", "http://127.0.0.1\\@news.example/"),
        *("file:///notes.txt", "ftp://news.example/", "javascript:go()", "//news.example/", "", "http://", "http://["),
        *("http://news.example:99999/", "http://news.example/\r\nHost: x", "http://a..b/", "http://xn--/"),
        "http://news.example/\ud800",
    ],
    ids=ascii,
)
def test_an_odd_address_opens_no_socket(internet, url):
    internet.site({"/": TEA}, host="news.example")
    with pytest.raises(UnreadableError) as raised:
        internet.web().read(url)
    assert internet.dialled == []
    assert len(str(raised.value).splitlines()) == 1


def test_a_public_page_is_read(internet):
    internet.site({"/tea": TEA}, host="news.example")
    assert "522 million" in internet.web().read("http://news.example/tea").document.passages[0].text


@pytest.mark.parametrize("path", ["/tea", "/robots.txt"])
@pytest.mark.parametrize("target", ["http://wiki.example/tea", "http://10.1.2.3/tea", "file:///notes.txt"])
def test_a_redirect_cannot_lead_inside(internet, path, target):
    wiki = internet.site({"/tea": TEA}, host="wiki.example", address="10.1.2.3")
    internet.site({path: redirect(target)}, host="news.example")
    with pytest.raises(UnreadableError, match=r"private address|only http"):
        internet.web().read("http://news.example/tea")
    assert wiki.connections == 0


def test_a_name_that_turns_private_after_its_first_answer_is_refused(internet):
    wiki = internet.site({"/tea": TEA}, host="wiki.example", address="10.1.2.3")
    # The streamed robots.txt ends its connection, so the page needs a second look-up.
    news = internet.site({"/robots.txt": Response([b"#"])}, host="news.example")
    answers = iter([[news.address]])
    internet.names["news.example"] = lambda: next(answers, [wiki.address])
    with pytest.raises(UnreadableError, match="private address"):
        internet.web().read("http://news.example/tea")
    assert internet.dialled == [news.address]


def test_one_private_answer_among_public_ones_is_enough_to_refuse(internet):
    internet.site({"/tea": TEA}, host="news.example")
    internet.names["news.example"].append("10.1.2.3")
    with pytest.raises(UnreadableError, match="private address"):
        internet.web().read("http://news.example/tea")


def test_the_next_address_is_tried_when_one_is_down(internet):
    internet.site({"/tea": TEA}, host="news.example")
    internet.names["news.example"].insert(0, "11.9.9.9")
    assert internet.web().read("http://news.example/tea").document.title == "Tea exports"


@pytest.mark.parametrize("allowed", ["wiki.example", "wiki.example:80"])
def test_an_allowed_host_is_read_and_opens_no_other(internet, allowed):
    payroll = internet.site({"/": TEA}, host="payroll.wiki.example", address="10.1.2.4")
    pages = {"/tea": TEA, "/away": redirect("http://payroll.wiki.example/")}
    internet.site(pages, host="wiki.example", address="10.1.2.3")
    web = internet.web(Credentials(allow_hosts=frozenset({allowed})))
    assert web.read("http://WIKI.example/tea").document.title == "Tea exports"
    with pytest.raises(UnreadableError, match="private address"):
        web.read("http://wiki.example/away")
    assert payroll.connections == 0


def test_the_search_service_may_be_private_without_its_pages_being_readable(internet):
    site = internet.site({"/tea": TEA})
    web = internet.web(site.credentials(allow_hosts=frozenset()))
    (hit,) = web.search("tea")
    with pytest.raises(UnreadableError, match="private address"):
        web.read(hit.url)
    assert not site.reads and not site.extracts


def test_behind_a_fake_ip_vpn_the_way_out_is_named_and_opens_nothing_else(internet):
    tavily = internet.site({"/refuses": TEA})
    internet.site({"/tea": TEA, "/refuses": Response(status=403)}, host="news.example", address="198.18.0.7")
    internet.names["wiki.example"] = ["10.1.2.3"]
    with pytest.raises(UnreadableError, match=r"fake-IP.*add 198.18.0.0/15 to FSR_ALLOW_HOSTS"):
        internet.web().read("http://news.example/tea")
    assert internet.dialled == []
    web = internet.web(tavily.credentials(allow_hosts=frozenset({"198.18.0.0/15"})))
    assert web.read("http://news.example/tea").document.title == "Tea exports"
    for url in ("http://wiki.example/", "http://wiki.corp/", "http://news.example/refuses"):
        with pytest.raises(UnreadableError, match=r"private address|blocked"):
            web.read(url)
    assert set(internet.dialled) == {"198.18.0.7"}
