"""The form that makes a table, or adds rows and columns to one."""

import streamlit as st

from fsr_core.accounts.user_settings import credentials_of, hold_to_cap
from fsr_core.errors import FsrError
from fsr_core.research.tables.filling import settings_of
from fsr_core.research.tables.proposing import propose_columns
from fsr_core.settings import EXTRACTIVE
from fsr_core.tables import editing, store
from fsr_core.tables.definitions import column_line, parse_column, parse_row
from fsr_core.tables.table_file import EvidenceTable
from fsr_core.workspace.files import slug
from pages.widgets.access import Opened
from pages.widgets.backbone import known_backbones
from pages.widgets.frame import turn_to
from pages.widgets.markup import attempt
from pages.widgets.uploads import lines

EACH, SOME, SUBJECTS = "Every source", "Some sources", "Subjects"
NO_MODEL = "No model: only figures that a table plainly states"
_COLUMNS_HELP = """One column a line. A line with the name of an existing column replaces it.

- `Revenue` asks for a figure, or else a short text.
- `Spending = What did it spend in the quarter? [figure]` gives a long question a short name.
- `Outlook [raised | kept | cut]` asks for one of some choices, and `Main risk [text]` for a short text.
- `Margin = {Profit} / {Revenue} [percent]` is computed from columns on its left."""


def define(opened: Opened, name: str = "") -> None:
    """With a name, it extends that table."""
    workspace, credentials = opened.workspace, credentials_of(opened.entry)
    table = store.load(workspace, name) if name else EvidenceTable(title="")
    title = name or st.text_input("Name", placeholder="Such as Peers")
    way = st.segmented_control("Rows", [EACH, SOME, SUBJECTS], default=SUBJECTS if name else EACH, required=True)
    sources = {source.id: source.title for source in workspace.sources.live()}
    if way == SUBJECTS:
        given = lines(st.text_area("Subjects, one a line", placeholder="Acme, Q2 2031\nBolt, Q2 2031"))
    else:
        given = tuple(sources if way == EACH else st.multiselect("Sources", sources, format_func=sources.__getitem__))
    key, current = f"columns of {name}", settings_of(workspace, table).builder
    if proposed := st.session_state.pop("proposed columns", None):
        st.session_state[key] = "\n".join([*lines(st.session_state.get(key, "")), *proposed])
    written = lines(st.text_area("Columns, one a line", key=key, height=150, help=_COLUMNS_HELP))
    backbone = st.selectbox(
        "Filled by",
        list(dict.fromkeys([current, *known_backbones(credentials), EXTRACTIVE])),
        format_func=lambda spec: NO_MODEL if spec == EXTRACTIVE else spec,
        accept_new_options=True,
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wish = st.text_input("Or say what you want to compare", disabled=backbone == EXTRACTIVE)
        proposes = st.button("Propose columns", disabled=backbone == EXTRACTIVE)
    with attempt():
        if proposes:
            hold_to_cap(workspace)
            with st.spinner("Asking the model…"):
                have = [*table.columns, *map(parse_column, written)]
                columns = propose_columns(workspace, wish, credentials, backbone, have)
            st.session_state["proposed columns"] = list(map(column_line, columns))
            st.rerun(scope="fragment" if name else "app")
        if st.button("Save" if name else "Make the table", type="primary"):
            if not name and store.exists(workspace, title):
                raise FsrError("There is already a table with that name. Open it to add rows and columns.")
            workspace.settings.changed(builder=backbone)
            editing.extend(workspace, title, list(map(parse_row, given)), list(map(parse_column, written)), backbone)
            turn_to("tables", table=slug(title))
