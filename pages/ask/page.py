"""Ask: a conversation with the sources of a research or a collection."""

from pages.widgets.chat import conversation, thread_list
from pages.widgets.frame import reading_and_rail, research_page

with research_page("ask") as opened:
    reading, rail = reading_and_rail()
    with reading:
        conversation(opened)
    with rail:
        thread_list(opened)
