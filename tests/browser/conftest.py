import pytest
from playwright.sync_api import expect

from tests.support.dashboard import Dashboard, chromium, watch_requests

PATIENCE_MS = 30_000
VIEWPORT = {"width": 1280, "height": 900}
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def shared_context(browser):
    """One for all tests, so that Streamlit's scripts are fetched and compiled once."""
    context = browser.new_context(viewport=VIEWPORT)
    context.set_default_timeout(PATIENCE_MS)
    return context, watch_requests(context)


@pytest.fixture
def page(shared_context):
    """A tab. `page.context.new_page()` opens another. A request that would leave loopback fails the test."""
    context, outside = shared_context
    outside.clear()
    yield context.new_page()
    for tab in context.pages:
        tab.close()
    context.clear_cookies()
    assert outside == []


@pytest.fixture(scope="session")
def shared_dashboard(tmp_path_factory):
    with Dashboard(tmp_path_factory.mktemp("dashboard")) as dashboard:
        yield dashboard


@pytest.fixture
def use_home(isolated, monkeypatch):
    """Point this process at a dashboard's data folder, so that what a test creates shows up there."""

    def use(dashboard):
        monkeypatch.setenv("FSR_HOME", str(dashboard.home))
        monkeypatch.setenv("FSR_CACHE", str(dashboard.cache))
        return dashboard

    return use


@pytest.fixture
def dashboard(shared_dashboard, use_home):
    """The server that all tests of this process share. It also holds the researches of earlier tests."""
    return use_home(shared_dashboard)


@pytest.fixture
def start_dashboard(tmp_path, use_home):
    """`start_dashboard(FSR_MAX_COST="2")`: a server of the test's own, which costs a few seconds."""
    started = []

    def start(**variables):
        started.append(Dashboard(tmp_path / f"dashboard-{len(started)}", **variables).start())
        return use_home(started[-1])

    yield start
    for dashboard in started:
        dashboard.stop()
