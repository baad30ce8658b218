import shutil

import docx
import pytest
from playwright.sync_api import expect

from fsr_core.accounts import user_settings
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import settle
from tests.support.model_server import KEYS, Answer, Fault, ModelServer
from tests.support.pages import button, finished_research, visit
from tests.support.researches import TEA_ONLY
from tests.support.scripted import Scripted
from tests.support.site import Site

KEY = KEYS["compatible"]


@pytest.fixture
def settings(dashboard):
    yield dashboard.link("settings")
    shutil.rmtree(dashboard.home / "accounts", ignore_errors=True)


def ready(seen):
    if seen.headers.get("authorization") != f"Bearer {KEY}":
        return Fault(401, "Unknown key.")
    return Answer(calls=[("ready", {})]) if "ready" in seen.tools else Scripted(TEA_ONLY)(seen)


def save_and_test(card, **fields):
    for label, value in fields.items():
        card.get_by_label(label, exact=True).fill(value)
    card.get_by_role("button", name="Save and test").click()


def test_a_key_is_tested_never_shown_again_and_not_carried_to_a_new_address(dashboard, settings, page):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    page.goto(settings)
    card = page.locator(".st-key-service-compatible")
    with ModelServer(ready) as model, Site() as elsewhere:
        save_and_test(card, Key="a-wrong-key", Address=model.url)
        expect(card.get_by_role("alert")).to_contain_text("check the Key under “Another model server” in Settings")
        expect(card).to_contain_text("Choose a model")

        save_and_test(card, Key=KEY)
        expect(card).to_contain_text("answered and called a tool.")
        expect(card).to_contain_text("Your key is saved")
        expect(card.get_by_label("Key", exact=True)).to_have_value("")
        assert KEY not in page.content()

        save_and_test(card, Address=elsewhere.url)
        expect(card.get_by_role("alert")).to_contain_text("Nothing was saved")
        expect(card).to_contain_text("Your key is saved")
        assert not elsewhere.requests

    assert b"It works" in b"".join(received)
    assert KEY.encode() not in b"".join(received) + dashboard.log.read_bytes()
    card.get_by_role("button", name="Remove").click()
    expect(card).to_contain_text("Not set up")
    assert user_settings.stored("local") == {}


def test_a_search_service_is_tested_and_a_bad_address_is_not_saved(settings, page):
    page.goto(settings)
    card = page.locator(".st-key-service-searxng")
    save_and_test(card, Address="my **search** server")
    expect(card.get_by_role("alert")).to_contain_text("only http and https")
    assert user_settings.stored("local") == {}
    with Site() as site:
        save_and_test(card, Address=site.url)
        expect(card).to_contain_text("It works")
        assert len(site.searches) == 1


def test_a_server_that_lists_its_models_for_anyone_does_not_pass_a_wrong_key(settings, page, monkeypatch):
    monkeypatch.setitem(KEYS, "anyone", "a-wrong-key")
    page.goto(settings)
    card = page.locator(".st-key-service-compatible")
    with ModelServer(ready) as model:
        save_and_test(card, Key="a-wrong-key", Address=model.url)
        expect(card.get_by_role("alert")).to_contain_text("The key was refused")
    assert len(model.requests) == 1


def test_what_was_saved_is_the_default_and_a_mistyped_model_can_be_changed(dashboard, settings, page):
    def answer(seen):
        return Fault(404, "model not found") if seen.model == "scriptde" else ready(seen)

    with ModelServer(answer) as model, Site() as searxng:
        user_settings.save("local", "compatible", key=KEY, base_url=model.url, model="scriptde")
        user_settings.save("local", "searxng", base_url=searxng.url)
        page.goto(dashboard.link("new"))
        page.get_by_label("What do you want to find out?").fill("How did tea exports change?")
        expect(page.get_by_text(f"Search queries go to 127.0.0.1:{searxng.port},")).to_be_visible()
        page.get_by_text("Pause at the plan").click()
        settle(page)
        page.get_by_role("button", name="Start research").click()
        expect(page.get_by_text("No such model or address").first).to_be_visible()

        page.get_by_role("button", name="Change the model").click()
        page.get_by_role("combobox", name="Backbone").first.fill("compatible:scripted")
        page.keyboard.press("Enter")
        page.get_by_label("Context window (tokens)", exact=True).fill("32000")
        page.get_by_role("button", name="Carry on with these").click()
        expect(page.get_by_text("The plan is ready").first).to_be_visible()
    changed = Workspace(catalog.find(page.url.rpartition("=")[2]).folder).settings
    assert (changed.builder, changed.window, changed.search) == ("compatible:scripted", 32000, "searxng")


def test_a_saved_house_style_dresses_the_downloads_and_a_wrong_file_loses_nothing(settings, dashboard, page, tmp_path):
    template = docx.Document()
    template.sections[0].footer.paragraphs[0].text = "North & Co"
    template.save(tmp_path / "firm.docx")
    (tmp_path / "notes.docx").write_text("plain words", "utf-8")
    page.goto(settings)
    form = page.locator(".st-key-house-style")
    form.get_by_label("Disclaimer").fill("Not advice.")
    for name, answer in {"notes.docx": "not a Word file", "firm.docx": "A template is saved"}.items():
        with page.expect_response(lambda response: response.request.method == "PUT"):
            form.locator("input[type=file]").last.set_input_files(tmp_path / name)
        button(form, "Save the house style").click()
        expect(form).to_contain_text(answer)

    visit(page, dashboard, finished_research(), "report")
    button(page, "Other formats").click()
    with page.expect_download() as download:
        button(page, "Word (.docx)").click()
    report = docx.Document(download.value.path())
    assert (report.sections[0].footer.paragraphs[0].text, report.paragraphs[-1].text) == ("North & Co", "Not advice.")
