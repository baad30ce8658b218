"""The search over a workspace's sources, with its notes that hold the same words."""

import re
from dataclasses import replace

import htpy as h
import streamlit as st

from fsr_core.citations.markers import strip_citations
from fsr_core.research.building.knowledge import note_title
from fsr_core.retrieval.questions import without_instructions
from fsr_core.retrieval.search import PAGE, Find, search
from fsr_core.text.words import FUNCTION_WORDS, stem, with_bigrams
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Table
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cited import marker, passage_text, previews
from pages.widgets.markup import address, facts, go, number_in_url, search_input

NOTES_SHOWN, MOST_SHOWN = 5, 200
BEFORE, LENGTH = 70, 260


def search_box(hint: str = "Search notes and sources") -> str:
    """The query is in the URL. Streamlit's own binding would carry it along to other notes and researches."""
    query = st.query_params.get("q", "")
    if st.session_state.get("search") != query:
        st.session_state["search"] = query

    def on_change() -> None:
        st.query_params["q"] = st.session_state["search"]
        for name in ("shown", "everywhere"):
            st.query_params.pop(name, None)

    search_input(hint, key="search", on_change=on_change)
    return query.strip()


def search_results(workspace: Workspace, query: str, page: str) -> h.Node:
    """None when nothing is found. `page` is the one that shows them, for the links to further results."""
    limit, everywhere = min(number_in_url("shown") or PAGE, MOST_SHOWN), number_in_url("everywhere")
    results, words = search(workspace, query, limit, narrow=not everywhere), _pattern(query)
    notes = [
        h.p[
            go(address("knowledge", note=path))[note_title(workspace, path)],
            h.br,
            _snippet(strip_citations(workspace.files.read(path).text), words),
        ]
        for path in workspace.index.notes(query, NOTES_SHOWN, every_word=True)
    ]
    narrowed = (
        str(results.scope)
        and h.p(".muted")[f"Searched {results.scope}. ", go(address(page, q=query, everywhere=1))["Search all sources"]]
    )
    further = go(address(page, q=query, everywhere=everywhere, shown=limit + PAGE), data_stay=True)["Show more"]
    more = (
        results.more
        and h.p(".muted")[
            "There are more results. ", further if limit < MOST_SHOWN else "Add a word, a name or a year to reach them."
        ]
    )
    if not (notes or results.hits or narrowed):
        return None
    found = [_hit(hit, words) for hit in results.hits] or h.p["No passage holds these words."]
    best = [hit.best for hit in results.hits]
    parts: h.Node = [
        bool(notes) and [h.h2["In notes"], notes],
        h.h2["In sources"],
        narrowed,
        found,
        more,
        previews(best),
    ]
    return h.div(data_query=query)[parts]


def _hit(hit: Find, words: re.Pattern[str]) -> h.Node:
    item = hit.best
    place = go(address("sources", source=item.source.id, at=item.number))[facts(item.source.title, item.passage.where)]
    tables = [table for one in hit.passages if (table := Table.parse(one.text))]
    whole = tables and replace(tables[0], rows=tuple(row for table in tables for row in table.rows))
    return h.div(".hit")[
        h.p[place, marker(item, item.id), h.br, _snippet(item.text, words)],
        h.details[h.summary["Whole table"], passage_text(Passage(str(whole)))] if whole else None,
    ]


def _pattern(query: str) -> re.Pattern[str]:
    """What to mark: words by their stems, figures however they are grouped, and IT but not "it"."""
    words = re.findall(r"\d[\d,]*\d|[^\W_]+", with_bigrams(without_instructions(query)))
    patterns = []
    for word in sorted(words, key=len, reverse=True):
        if word.replace(",", "").isdigit():
            patterns.append(rf"(?<!\d){'[,. ]?'.join(word.replace(',', ''))}(?!\d)")
        elif word.lower() in FUNCTION_WORDS:
            patterns += [rf"\b{word}\b"] * (word.isupper() and len(word) > 1)
        else:
            patterns.append(rf"(?i:\b{stem(word).removesuffix('i')}\w*)" if word.isascii() else f"(?i:{word})")
    return re.compile(f"({'|'.join(patterns) or '(?!)'})")


def _snippet(text: str, words: re.Pattern[str]) -> h.Node:
    """The stretch that holds most of the words."""
    text = " ".join(re.sub(r"\|[-| ]*|^[#>]+|\\|\*\*", " ", text, flags=re.MULTILINE).split())
    starts = (max(found.start() - BEFORE, 0) for found in words.finditer(text))
    start = max(starts, key=lambda at: len({*words.findall(text[at : at + LENGTH].lower())}), default=0)
    pieces = [h.mark[piece] if n % 2 else piece for n, piece in enumerate(words.split(text[start : start + LENGTH]))]
    return ["…" * bool(start), pieces, "…" * (start + LENGTH < len(text))]
