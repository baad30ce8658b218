from fsr_core.settings import Credentials, Endpoint, Settings
from pages.widgets.backbone import what_leaves


def line(credentials=None, **settings):
    return " ".join(what_leaves(Settings(**settings), credentials or Credentials(), documents=True))


def test_with_the_web_off_the_remaining_requests_are_named(monkeypatch):
    assert line(web=False) == "Nothing about this research leaves the machine."
    assert line(web=False, seed_urls=("https://a.example/",)) == "The pages that you list are fetched from their sites."
    monkeypatch.delenv("FSR_EMBEDDINGS")
    assert "downloaded once from Hugging Face" in line(web=False)


def test_only_tavily_is_told_of_pages_and_no_login_is_shown():
    credentials = Credentials(searxng=Endpoint(base_url="https://ann:secret@search.example"), contact="Ann")
    assert "address of a public page" in line(credentials)
    with_searxng = line(credentials, search="searxng")
    assert "go to search.example," in with_searxng and "Sites see your contact" in with_searxng
    assert "address of a public page" not in with_searxng
