import re

from playwright.sync_api import expect

from fsr_core.export import bundle
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import wait_until
from tests.support.team import listed, state

HOSTILE = "Quince **bold** <img src=x> ![a](/x.png) :red[b] $5 and $6"


def row(page, entry):
    return page.locator(f".st-key-row-{entry.id}")


def choose(page, entry, action):
    row(page, entry).get_by_role("button", name="Actions").click()
    page.get_by_role("menuitem", name=action).click()


def test_search_finds_a_note_keeps_titles_as_text_and_survives_a_broken_workspace(dashboard, page):
    named = listed(HOSTILE)
    noted = listed("Fruit", files={"knowledge_base/fruit/prices.md": "The price of quinces doubled in Lorne."})
    broken = listed("Quince, damaged")
    (broken.folder / "research.json").write_text("{", "utf-8")
    other = listed("Something else")
    page.goto(dashboard.link())
    expect(row(page, other)).to_contain_text("0 sources · $0.00")

    page.get_by_placeholder("Search topics").fill("quince")
    expect(row(page, other)).to_have_count(0)
    expect(row(page, named).get_by_role("link")).to_have_text(HOSTILE)
    expect(row(page, broken)).to_contain_text("research.json is damaged")
    expect(row(page, noted)).to_contain_text("The price of quinces doubled")

    row(page, noted).get_by_role("link").click()
    expect(page).to_have_url(re.compile(f"/knowledge.*research={noted.id}.*prices.md"))
    page.get_by_role("link", name="Settings").click()
    expect(page).to_have_url(dashboard.link("settings", research=noted.id))
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Fruit")


def test_rename_trash_restore_and_delete(dashboard, page):
    entry = listed("Medlar harvests")
    page.goto(dashboard.link(search="medlar"))
    choose(page, entry, "Rename")
    page.get_by_role("textbox", name="Name").fill("Medlars, 2027")
    page.get_by_role("button", name="Save").click()
    expect(row(page, entry)).to_contain_text("Medlars, 2027")

    for action in ("Move to the trash", "Restore", "Move to the trash"):
        choose(page, entry, action)
        expect(row(page, entry)).to_have_count(0)
        assert catalog.find(entry.id).trashed == (action != "Restore")
        page.get_by_text("Trash", exact=True).click()
    assert entry.folder.exists()
    choose(page, entry, "Delete for good")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert not entry.folder.exists()


def test_a_research_is_run_again_on_another_subject_with_its_settings_open_to_change(dashboard, page, tmp_path):
    (tmp_path / "sloes.txt").write_text("The sloe harvest came to 412 tonnes in Lorne last autumn.", "utf-8")
    settings = Settings(web=False, words=700, audience="Growers", instructions="Be brief.", window=9000)
    entry = listed("The damson harvest", settings=settings, documents=[tmp_path])
    page.goto(dashboard.link(search="damson harvest"))
    choose(page, entry, "Run again")
    topic = page.get_by_label("What do you want to find out?")
    expect(topic).to_have_value("The damson harvest")
    topic.fill("The sloe harvest")
    page.get_by_label("Words, at most").fill("900")
    page.get_by_role("button", name="Start research").click()
    page.wait_for_url("**/progress?*")
    again = catalog.find(page.url.rpartition("=")[2])
    wait_until(lambda: state(again) == "done")
    assert Workspace(again.folder).settings == settings.changed(words=900)
    assert "412 tonnes" in (again.folder / "report.md").read_text("utf-8")
    assert state(entry) == "new"


def test_a_zip_is_imported_and_another_file_is_refused(dashboard, page, tmp_path):
    original = Workspace.create(tmp_path / "damsons", "Damson exports")
    page.goto(dashboard.link())
    page.get_by_role("button", name="Import").click()
    dialog = page.get_by_role("dialog")

    def send(name, data):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            dialog.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": data})
        dialog.get_by_role("button", name="Import", exact=True).click()

    send("notes.zip", b"plain words")
    expect(dialog.get_by_role("alert")).to_contain_text("not a zip")
    send("damsons.zip", bundle.write(original))
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Damson exports")
