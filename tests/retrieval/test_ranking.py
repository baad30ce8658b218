import time

import pytest

from fsr_core.retrieval import embeddings, ranking
from fsr_core.retrieval.search import search
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace
from tests.support.site import Response, Site

QUERY = "Why did the company lose workers?"
BY_WORDS = "The company picnic is why workers lose their umbrellas."
BY_MEANING = "Many employees resigned from the company because of low pay."


def archive(tmp_path, topic, *texts):
    workspace = Workspace.create(tmp_path / "research", topic)
    for n, text in enumerate(texts):
        workspace.sources.add(Document("Notes", "text", (Passage(text),)), origin=str(n))
    return workspace


def first(workspace, query):
    ranking.say_if_by_words_alone(workspace)
    return search(workspace, query).evidence[0].text


def notices(workspace):
    return [event.text for event in workspace.events.read() if event.kind == "notice"]


@pytest.fixture
def with_model(monkeypatch):
    monkeypatch.delenv("FSR_EMBEDDINGS")


def test_meaning_outranks_shared_words(tmp_path, with_model):
    query = "Did staff quit the company because of their wages?"
    workspace = archive(
        tmp_path,
        query,
        "Because of rain, the company staff picnic was moved.",
        BY_MEANING,
        *(f"Tea sells at {n}." for n in range(5)),
    )
    assert workspace.index.passages(query)[0].evidence.text != BY_MEANING
    assert first(workspace, query) == BY_MEANING
    assert notices(workspace) == []


def test_switched_off_it_ranks_by_words_and_says_so_once(tmp_path):
    workspace = archive(tmp_path, QUERY, BY_MEANING, BY_WORDS)
    for _ in range(2):
        assert first(workspace, QUERY) == BY_WORDS
    assert notices(workspace) == [ranking.SWITCHED_OFF]


@pytest.mark.parametrize(
    ("topic", "text"),
    [("茶叶出口如何变化", "茶叶出口增长"), ("Wie hat sich der Umsatz entwickelt?", "Der Umsatz stieg")],
)
def test_another_language_is_ranked_by_words(tmp_path, with_model, topic, text):
    workspace = archive(tmp_path, topic, f"{text} 1", f"{text} 2")
    assert first(workspace, topic) == f"{text} 1"
    assert notices(workspace) == [ranking.OTHER_LANGUAGE]


def test_a_hub_that_fails_costs_one_request(tmp_path, with_model, monkeypatch):
    monkeypatch.setattr(embeddings, "_loaded", None)
    monkeypatch.setattr(embeddings, "_next_try", time.monotonic())
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    workspace = archive(tmp_path, QUERY, BY_MEANING, BY_WORDS)
    with Site({"/model": Response(status=503)}) as hub:
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *_: f"{hub.url}/model")
        for _ in range(2):
            assert first(workspace, QUERY) == BY_WORDS
    assert hub.connections == 1
    assert notices(workspace) == [ranking.NO_MODEL]


def test_a_text_is_embedded_once_and_the_same_in_any_company(with_model, monkeypatch):
    embedder = embeddings.load_embedder()
    alone = embedder.embed([BY_WORDS])[0]
    monkeypatch.setenv("FSR_CACHE", f"{embeddings.cache_folder()}/other")
    assert (embedder.embed([BY_MEANING, BY_WORDS])[1] == alone).all()
    monkeypatch.setattr(embedder, "_compute", None)
    assert (embedder.embed([BY_WORDS])[0] == alone).all()


def test_a_damaged_store_of_vectors_only_costs_time(with_model):
    (embeddings.cache_folder() / "embeddings.db").write_bytes(b"not a database" * 100)
    assert embeddings.load_embedder().embed([BY_WORDS]).shape == (1, 384)
