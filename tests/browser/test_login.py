from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fsr_core.research.collecting import create_collection
from fsr_core.workspace import catalog
from tests.support.dashboard import Dashboard, free_port, wait_until
from tests.support.filings import add_reports
from tests.support.identity_provider import IdentityProvider
from tests.support.pages import button, finished_research, main, report_text
from tests.support.team import listed, state

ANN, BOB = "ann@example.org", "bob@example.org"
SERVERS_KEY = "marker-key-of-the-server"


@pytest.fixture(scope="module")
def team_server(tmp_path_factory):
    port = free_port()
    with (
        IdentityProvider() as provider,
        Dashboard(
            tmp_path_factory.mktemp("team"),
            port=port,
            FSR_PUBLIC_URL=f"http://127.0.0.1:{port}",
            FSR_OIDC_ISSUER=provider.url,
            FSR_OIDC_CLIENT_ID="fsr",
            FSR_OIDC_CLIENT_SECRET="client-secret",
            FSR_ALLOWED_USERS="example.org",
            OPENAI_API_KEY=SERVERS_KEY,
        ) as dashboard,
    ):
        yield dashboard


@pytest.fixture
def team(team_server, use_home):
    return use_home(team_server)


def sign_in(page, link, user):
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_placeholder("sub").fill(user)
    page.get_by_role("button", name="Authorize").click()


def test_a_deep_link_to_a_fresh_server_asks_for_login_and_an_unlisted_user_stays_out(team, page):
    entry = listed("A secret merger", owner=ANN)
    page.goto(team.link("report", research=entry.id))
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert "merger" not in page.content()

    sign_in(page, page.url, "eve@elsewhere.org")
    expect(page.get_by_role("alert")).to_contain_text("eve@elsewhere.org may not use this server")
    assert "merger" not in page.content()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url(lambda url: "/report" not in url)
    assert not [cookie for cookie in page.context.cookies() if cookie["name"] == "_streamlit_user"]


def test_a_research_is_its_owners_until_it_is_shared_and_then_read_only(team, page):
    sign_in(page, team.link(), BOB)
    page.get_by_role("button", name="Try the sample").click()
    page.wait_for_url("**/progress?*")
    entry = catalog.find(page.url.rpartition("=")[2])
    assert entry.owner == BOB
    wait_until(lambda: state(entry) == "done")

    page.get_by_role("link", name="Report", exact=False).first.click()
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").first.get_by_role("button").click()
    file, bobs = started.value.url, page.context.cookies()
    assert page.request.get(file).status == 200
    assert team.get(urlsplit(file).path).status == 404

    report = team.link("report", research=entry.id)
    sign_in(page, report, ANN)
    expect(page.get_by_text("This research cannot be opened")).to_be_visible()
    assert page.url == report
    assert "Veldmark" not in page.content()
    page.get_by_role("link", name="Researches", exact=False).first.click()
    expect(page.get_by_role("heading", name="Researches")).to_be_visible()
    assert "Veldmark" not in page.content()
    assert page.request.get(file).status == 404

    anns = page.context.cookies()
    page.context.add_cookies(bobs)
    page.goto(team.link())
    page.get_by_role("button", name="Actions").click()
    page.get_by_role("menuitem", name="Share").click()
    for readers in ("eve@elsewhere.org", "Ann@example.org"):
        page.get_by_label("E-mail addresses").fill(readers)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("who may sign in" if "eve" in readers else "shared with 1 reader")).to_be_visible()

    page.context.add_cookies(anns)
    page.goto(team.link(search="veldmark"))
    expect(page.get_by_text(f"shared by {BOB}")).to_be_visible()
    expect(page.get_by_role("button", name="Read only")).to_be_disabled()
    page.get_by_role("link", name="Veldmark").click()
    expect(page.get_by_text("Skerry Line").first).to_be_visible()
    expect(page.get_by_text("Read only")).to_be_visible()


def test_a_signed_in_user_gets_no_server_key_folder_or_private_address(team, page):
    sign_in(page, team.link("settings"), ANN)
    card = page.locator(".st-key-service-openai")
    expect(card).to_contain_text("Provided by this server")
    card.get_by_label("Address", exact=True).fill(team.url)
    card.get_by_role("button", name="Save and test").click()
    expect(card.get_by_role("alert")).to_contain_text("FSR_ALLOW_HOSTS")
    assert SERVERS_KEY not in page.content()
    assert str(team.home) not in page.content()

    page.get_by_role("link", name="New research").click()
    expect(page.get_by_test_id("stFileUploader")).to_be_attached()
    expect(page.get_by_label("folder")).to_have_count(0)


def test_a_damaged_file_is_named_without_the_servers_folder(team, page):
    workspace = finished_research(owner=ANN)
    (workspace.root / "todos.md").write_bytes(b"\xff\xe9")
    sign_in(page, team.link("knowledge", research=catalog.entry_of(workspace).id), ANN)
    expect(page.get_by_role("alert").first).to_contain_text("todos.md")
    assert str(team.home) not in page.content()


def test_a_collection_is_shared_from_its_overview_and_its_reader_cannot_add_to_it(team, page):
    entry = catalog.entry_of(add_reports(create_collection("Filings", owner=BOB)))
    sign_in(page, link := team.link("collection", research=entry.id), BOB)
    button(page, "Share").click()
    page.get_by_label("E-mail addresses").fill(ANN)
    button(page, "Save").click()
    wait_until(lambda: catalog.find(entry.id).readers == (ANN,))
    sign_in(page, link, ANN)
    expect(button(page, "Start a research from it")).to_be_visible()
    expect(main(page)).to_contain_text("Acme")
    expect(main(page)).not_to_contain_text("Add documents")


def test_a_removed_reader_gets_nothing_more_from_a_tab_that_is_still_open(team, page):
    entry = catalog.entry_of(finished_research(owner=BOB, readers=(ANN,)))
    sign_in(page, team.link("report", research=entry.id), ANN)
    with page.expect_download():
        button(page, "PDF").click()

    catalog.change(entry, readers=())
    downloads = []
    page.on("download", downloads.append)
    button(page, "PDF").click()
    expect(page.get_by_test_id("stDownloadButtonError")).to_be_visible()
    assert downloads == []
    page.locator('a.cite[data-passage="S2.1"]').first.click()
    expect(main(page)).to_contain_text("This research cannot be opened")
    expect(page.locator("#pane, .prose")).to_have_count(0)


def test_signing_out_in_one_tab_signs_out_the_other(team, page):
    workspace, other = finished_research(owner=ANN), page.context.new_page()
    link = team.link("report", research=catalog.entry_of(workspace).id, edit="weather")
    sign_in(page, link, ANN)
    expect(button(page, "Sign out")).to_be_visible()
    other.goto(link)
    other.get_by_role("textbox", name="Text").fill("Rain came early.")
    button(page, "Sign out").click()
    page.wait_for_url(lambda url: "/report" not in url)
    button(other, "Save").dispatch_event("click")
    expect(button(other, "Sign in")).to_be_visible()
    assert "Rain" not in report_text(workspace)
