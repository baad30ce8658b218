"""Full-text search over one research's notes and sources."""

import re

import htpy as h
import streamlit as st

from fsr_core.citations.markers import strip_citations
from fsr_core.research.building.knowledge import note_title
from fsr_core.text.words import search_words
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cited import marker, previews
from pages.widgets.markup import address, facts, go

NOTES_SHOWN, PASSAGES_SHOWN = 5, 20
BEFORE, LENGTH = 70, 260


def search_box() -> str:
    """The query is in the URL. Streamlit's own binding would carry it along to other notes and researches."""
    query, hint = st.query_params.get("q", ""), "Search notes and sources"
    if st.session_state.get("search") != query:
        st.session_state["search"] = query

    def on_change() -> None:
        st.query_params["q"] = st.session_state["search"]

    st.text_input(
        hint, key="search", type="search", placeholder=hint, label_visibility="collapsed", on_change=on_change
    )
    return query.strip()


def search_results(workspace: Workspace, query: str) -> h.Node:
    """None when nothing is found."""
    passages = [match.evidence for match in workspace.index.passages(query, PASSAGES_SHOWN, every_word=True)]
    notes = [
        h.p[
            go(address("knowledge", note=path))[note_title(workspace, path)],
            h.br,
            _snippet(strip_citations(workspace.files.read(path).text), query),
        ]
        for path in workspace.index.notes(query, NOTES_SHOWN, every_word=True)
    ]
    found = [
        h.p[
            go(address("sources", source=item.source.id, at=item.number))[facts(item.source.title, item.passage.where)],
            marker(item, item.id),
            h.br,
            _snippet(item.text, query),
        ]
        for item in passages
    ]
    groups: list[h.Node] = [
        [h.h2[title], hits] for title, hits in {"In notes": notes, "In sources": found}.items() if hits
    ]
    return [groups, previews(passages)] if groups else None


def _snippet(text: str, query: str) -> h.Node:
    text = " ".join(re.sub(r"\|[-| ]*|^[#>]+|\\|\*\*", " ", text, flags=re.MULTILINE).split())
    words = re.compile(f"({'|'.join(map(re.escape, search_words(query)))})", re.IGNORECASE)
    start = max(first.start() - BEFORE, 0) if (first := words.search(text)) else 0
    pieces = [h.mark[piece] if n % 2 else piece for n, piece in enumerate(words.split(text[start : start + LENGTH]))]
    return ["…" * bool(start), pieces, "…" * (start + LENGTH < len(text))]
