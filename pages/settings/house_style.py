"""How the viewer's exports look, and the report templates that they have saved."""

from base64 import b64encode

import htpy as h
import streamlit as st

from fsr_core.accounts.report_styles import delete_template, house_style_of, own_templates, save_house_style
from fsr_core.export.house_style import HouseStyle
from pages.widgets.markup import attempt, badge, confirmed, done, facts, show

PAPERS = {"a4": "A4", "letter": "Letter"}


def house_style(user: str) -> None:
    show(h.h2["House style"], h.p(".muted")["It dresses the PDF and Word exports of all your researches."])
    with attempt():
        _form(user, house_style_of(user))


def report_templates(user: str) -> None:
    show(h.h2["Your report templates"])
    with attempt():
        if not (own := own_templates(user)):
            show(h.p(".muted")["Save one from a research’s outline, or from the form for a new research."])
        for name, template in own.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                show(h.strong[name], h.p(".muted")[facts(*template.headings, template.instructions)])
                if confirmed("Delete", "Delete this template", type="tertiary", key=f"delete {name}"):
                    delete_template(user, name)
                    st.rerun()


def _form(user: str, style: HouseStyle) -> None:
    # A new revision empties the uploaders.
    revision = st.session_state.setdefault("house style", 0)
    with st.container(key="house-style"), st.form(f"house style {revision}"):
        author, colour, paper = st.columns([2, 1, 1])
        values = {
            "author": author.text_input("Author", style.author, placeholder="Your name, or your firm’s"),
            "colour": colour.text_input("Colour", style.colour, placeholder="#1f6a78"),
            "paper": paper.selectbox("Paper", PAPERS, [*PAPERS].index(style.paper), PAPERS.__getitem__),
            "disclaimer": st.text_area("Disclaimer", style.disclaimer, height=80, placeholder="Printed at the end"),
        }
        left, right = st.columns(2)
        gives = "Word exports take its styles, header, footer and page size, and none of its text."
        uploads = {
            "logo": left.file_uploader("Logo", ["png", "jpg", "jpeg"], max_upload_size=20),
            "template": right.file_uploader("Word template", ["docx", "dotx"], help=gives, max_upload_size=20),
        }
        removed = {}
        if style.logo:
            with left:
                show(h.img(".logo", src=f"data:image/png;base64,{b64encode(style.logo).decode()}", alt="Your logo"))
                removed["logo"] = st.checkbox("Remove the logo")
        if style.template:
            with right:
                show(badge("A template is saved", "good"))
                removed["template"] = st.checkbox("Remove the template")
        with attempt():
            if st.form_submit_button("Save the house style"):
                kept = style.model_copy(update={name: b"" for name, ticked in removed.items() if ticked})
                files = {name: upload.getvalue() for name, upload in uploads.items() if upload}
                save_house_style(user, kept.changed(**values, **files))
                st.session_state["house style"] = revision + 1
                done("Saved.")
