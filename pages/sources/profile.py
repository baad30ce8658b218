"""What a source is, and the form in which the analyst corrects that."""

from datetime import date
from typing import get_args

import htpy as h
import streamlit as st

from fsr_core.research.updates.sources.describing import correct_profile
from fsr_core.text.languages import LANGUAGES, locale
from fsr_core.workspace.profiles.profile import Genre, Profile
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded
from pages.widgets.markup import attempt, done

_BY = {
    "signs": "Read from the document.",
    "model": "Read from the document by a model.",
    "analyst": "Corrected by hand.",
}


def details(profile: Profile) -> h.Node:
    known = {
        "From or about": profile.subject,
        "Also called": ", ".join((*profile.names, *profile.tickers)),
        "Authors": "; ".join(profile.authors),
        "Kind": profile.kind.capitalize() + (f" (Form {profile.form})" if profile.form else ""),
        "Period": str(profile.period),
        "Date": profile.published,
        "Language": _language(profile.language),
        "DOI": profile.doi,
    }
    lines = [h.div[h.span(".muted")[f"{name}: "], h.bdi[value]] for name, value in known.items() if value]
    return [h.div(".label")["What it is"], lines, h.p(".muted")[_BY[profile.by] if lines else "It does not say."]]


@guarded.dialog("What this source is")
def edit_details(workspace: Workspace, source: Source) -> None:
    old, period = source.profile, source.profile.period
    above = st.container()
    with st.form(f"profile-{source.id}", border=False):
        title = st.text_input("Title", old.title, help="As references show it. Empty it to have one made.")
        subject = st.text_input("From or about", old.subject)
        left, right = st.columns(2)
        kinds, languages = get_args(Genre), list(dict.fromkeys(["", *LANGUAGES, old.language]))
        fields = {
            "names": _listed(left.text_input("Other names", "; ".join(old.names), help="Part them with ;")),
            "tickers": _listed(right.text_input("Tickers", "; ".join(old.tickers)).replace(",", ";")),
            "kind": left.selectbox("Kind", kinds, kinds.index(old.kind), lambda kind: kind.capitalize() or "Unknown"),
            "form": right.text_input("Form", old.form).strip(),
            "period": {
                "fiscal_year": left.number_input("Year covered", 1500, 2200, period.fiscal_year),
                "quarter": right.number_input("Quarter", 1, 4, period.quarter),
                "end": left.date_input("Period ends", period.end, date(1500, 1, 1), date.max, format="YYYY-MM-DD"),
                "months": right.number_input("Months covered", 1, 24, period.months),
            },
            "published": left.text_input("Date", old.published, placeholder="2024-06-30, or 2024").strip(),
            "language": right.selectbox("Language", languages, languages.index(old.language), _language),
            "authors": _listed(left.text_input("Authors", "; ".join(old.authors), help="Part them with ;")),
            "publisher": right.text_input("Journal or publisher", old.publisher).strip(),
            "doi": left.text_input("DOI", old.doi).strip(),
        }
        if st.form_submit_button("Save", type="primary"):
            with above, attempt():
                correct_profile(workspace, source.id, title=title, subject=subject.strip(), **fields)
                done("Saved. Search and the references use it from now on.")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _language(code: str) -> str:
    return str(locale(code).english_name) if code in LANGUAGES else code
