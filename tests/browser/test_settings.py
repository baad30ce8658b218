import shutil

import pytest
from playwright.sync_api import expect

from fsr_core.accounts import user_settings
from tests.support.model_server import KEYS, ModelServer
from tests.support.site import Site

KEY = KEYS["compatible"]


@pytest.fixture
def settings(dashboard):
    yield dashboard.link("settings")
    shutil.rmtree(dashboard.home / "accounts", ignore_errors=True)


def save_and_test(card, **fields):
    for label, value in fields.items():
        card.get_by_label(label, exact=True).fill(value)
    card.get_by_role("button", name="Save and test").click()


def test_a_key_is_tested_never_shown_again_and_not_carried_to_a_new_address(dashboard, settings, page):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    page.goto(settings)
    card = page.locator(".st-key-service-compatible")
    with ModelServer(None) as model, Site() as elsewhere:
        save_and_test(card, Key="a-wrong-key", Address=model.url)
        expect(card.get_by_role("alert")).to_contain_text("key")

        save_and_test(card, Key=KEY)
        expect(card).to_contain_text("It works, and offers 3 models.")
        expect(card).to_contain_text("Your key is saved")
        expect(card.get_by_label("Key", exact=True)).to_have_value("")
        assert KEY not in page.content()

        save_and_test(card, Address=elsewhere.url)
        expect(card.get_by_role("alert")).to_be_visible()
        expect(card).to_contain_text("Your address is saved")
        assert elsewhere.requests
        assert KEY not in str(elsewhere.requests)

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
