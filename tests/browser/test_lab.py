import json
import threading
from base64 import b64decode

from playwright.sync_api import expect

from fsr_core.evaluation.experiment import experiments_of
from fsr_core.research.runs.status import status
from fsr_core.workspace import catalog
from tests.support.dashboard import settle, wait_until
from tests.support.lab import GOLD, PRICED, Judging, finished
from tests.support.pages import button, choose, main
from tests.support.researches import world
from tests.support.scripted import TOPIC

TWO_ROUNDS = (("tea",), ("coffee",))


def cells(page, label):
    return main(page).locator(".grid tr", has_text=label).first.locator("td.numeric")


def upload(page, text):
    page.locator("input[type=file]").first.wait_for(state="attached")
    settle(page)
    with page.expect_response("**/upload_file/**"):
        file = {"name": "gold.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_label("Only the first tasks")).to_be_visible()
    settle(page)


def test_a_sweep_goes_on_with_its_tab_closed_and_can_be_stopped_and_resumed(start_dashboard, page):
    second_round, go_on = threading.Event(), threading.Event()

    class Held(Judging):
        def gather(self, conversation):
            if "<your_question>\nWhat about coffee" in conversation.briefing:
                second_round.set()
                go_on.wait(60)
            return super().gather(conversation)

    with world(Held(TWO_ROUNDS)) as there:
        dashboard = start_dashboard(**there.environment, FSR_MAX_COST="3")
        page.goto(dashboard.link("lab", show="New experiment"))
        upload(page, json.dumps({"question": TOPIC, "facts": GOLD}))
        button(page, "Start the experiment").click()
        page.wait_for_url("**/lab?experiment=*")
        link, tab = page.url, page.context.new_page()
        page.close()
        assert second_round.wait(60)

        tab.goto(link)
        button(tab, "Stop").click()
        expect(main(tab).get_by_role("status")).to_contain_text("Stopped")
        go_on.set()
        expect(cells(tab, "Fact recall")).to_have_text(["0.333"])
        button(tab, "Resume").click()
        button(tab, "Carry on").click()
        [workspace] = experiments_of(catalog.LOCAL_USER).values()
        wait_until(lambda: status(workspace).state == "done")
    expect(cells(tab, "Fact recall")).to_have_text(["0.333", "0.667"])
    expect(main(tab)).to_contain_text("The builder stopped by itself after round 2")
    assert b">0.667<" in b64decode(tab.get_by_alt_text("Fact recall").get_attribute("src").partition(",")[2])
    expect(main(tab)).to_contain_text("Coffee earnings rose 12%")
    assert (len(there.requests("plan")), workspace.settings.max_cost) == (1, 3)
    assert str(dashboard.home) not in tab.content()


def test_only_ones_own_experiments_show_and_their_text_stays_text(dashboard, page):
    question = f"{TOPIC} ![x](https://tracker.example/x.png) <b>bold</b>"
    with world(Judging()) as there:
        mine = finished(there, "drb", {"question": question}, judge=PRICED)
        hers = finished(there, "drb", {"question": f"A merger. {TOPIC}"}, owner="ann@example.org")
    for name in (hers.root.name, f"../{hers.root.parent.name}/{hers.root.name}"):
        page.goto(dashboard.link("lab", experiment=name))
        expect(main(page)).to_contain_text("This experiment cannot be opened")
    main(page).get_by_role("link", name="Lab").click()
    link = main(page).get_by_role("link", name="<b>bold</b>")
    expect(link).to_be_visible()
    assert "merger" not in page.content()

    link.click()
    expect(main(page)).to_contain_text("They are not leaderboard scores")
    with page.expect_download() as download:
        button(page, "answers.jsonl").click()
    assert json.loads(download.value.path().read_text(encoding="utf-8"))["prompt"] == question
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    wait_until(lambda: not mine.root.exists())


def test_a_research_shows_its_yield_and_stands_beside_another(dashboard, page):
    with world(Judging(TWO_ROUNDS)) as there:
        there.finished(rounds=1, topic="Shallow tea").change(name="Shallow tea")
        deep = there.finished(rounds=2, topic="Deep tea")
    page.goto(dashboard.link("lab", show="Yield by round", research=catalog.entry_of(deep).id))
    expect(main(page)).to_contain_text("Round 2 added 2 of the 4 cited passages")
    button(page, "Compare reports").click()
    choose(page, "Report B", "Shallow tea")
    expect(cells(page, "Sources cited")).to_have_text(["4", "2"])
    expect(main(page).get_by_role("heading", name="The state of trade")).to_have_count(2)
