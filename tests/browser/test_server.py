import signal
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import environment, is_alive, wait_until
from tests.support.team import held_services, listed, marks, scripted_research, state

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def test_it_listens_on_loopback_and_answers_only_its_own_name_and_pages(dashboard):
    sockets = psutil.Process(dashboard.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
    assert dashboard.get("/", Host=f"localhost:{dashboard.port}").status == 200
    assert dashboard.get("/_stcore/stream", Origin=dashboard.url, **UPGRADE).status == 101
    for header in ({"Host": "rebound.example"}, {"Origin": "http://127.0.0.1:9"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert dashboard.get("/", **header).status == 403
        assert dashboard.get("/_stcore/stream", **header, **UPGRADE).status == 403
    assert "sandbox" in dashboard.get("/media/any.html").headers["Content-Security-Policy"]


def test_a_page_runs_no_injected_script_and_loads_no_other_sites_image(dashboard, page):
    page.goto(dashboard.link("report"))
    expect(page.get_by_text("No research is open")).to_be_visible()
    expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
    expect(page.get_by_role("link", name="Knowledge base")).to_have_count(0)
    page.evaluate("""() => {
        window.refused = new Set();
        addEventListener("securitypolicyviolation", event => refused.add(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", '<img src="http://127.0.0.1:9/x" onerror="window.ran = true">');
    }""")
    page.wait_for_function("refused.has('img-src') && refused.has('script-src-attr')")
    assert page.evaluate("window.ran") is None


def test_a_damaged_research_gives_a_plain_message_and_no_traceback(dashboard, page):
    entry = listed()
    (entry.folder / "research.json").write_text('{"topic": "t", "settings": {"**bold**": 1}}', "utf-8")
    page.goto(dashboard.link("sources", research=entry.id))
    expect(page.get_by_role("alert")).to_contain_text("research.json is damaged: settings.**bold**")
    expect(page.get_by_role("link", name="Researches")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_it_will_not_serve_the_network_without_login(tmp_path):
    # 127.1 is loopback to the system, so that a failure of this test exposes nothing, and unknown to the check.
    command = [sys.executable, "-m", "fsr_core", "app", "--port", "0"]
    variables = environment(tmp_path, STREAMLIT_SERVER_ADDRESS="127.1")
    ended = subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert ended.returncode != 0
    assert ended.stderr == "The dashboard will not serve 127.1 without login: see FSR_OIDC_ISSUER.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_run_carries_on_after_ctrl_c_and_after_a_kill_of_the_worker_or_the_server(start_dashboard, page):
    with held_services() as held:
        dashboard = start_dashboard(**held.environment)
        entry = scripted_research()
        page.goto(dashboard.link("progress", research=entry.id))
        page.get_by_role("button", name="Start").first.click()
        wait_until(lambda: len(held.model.requests) == 1)

        (worker,) = dashboard.workers()
        assert worker.nice() > psutil.Process(dashboard.process.pid).nice()
        dashboard.process.send_signal(signal.SIGINT)
        dashboard.process.wait(20)
        assert not is_alive(worker)
        assert state(entry) == "interrupted"
        dashboard.start()
        page.goto(dashboard.link("progress", research=entry.id))
        wait_until(lambda: len(held.model.requests) == 2)
        expect(page.locator(".st-key-standing .badge")).to_have_text("Running")
        expect(page.get_by_role("button", name="Stop").first).to_be_visible()

        dashboard.workers()[0].kill()
        wait_until(lambda: len(held.model.requests) == 3)

        dashboard.stop()
        held.release()
        page.close()
        dashboard.start()
        wait_until(lambda: state(entry) == "done")

    assert marks(entry) == ["queued", *["started"] * 4, "done"]
    assert "522 million" in Workspace(entry.folder).files.read("report.md").text
    assert "Traceback" not in dashboard.log.read_text("utf-8")
