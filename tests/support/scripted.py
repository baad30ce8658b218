"""A scripted model that does a whole research from what its requests show, and a small web for it to read."""

import re
from dataclasses import dataclass

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids
from fsr_core.citations.rules import check_claim
from fsr_core.citations.rules.claimed import arithmetic_in
from fsr_core.research.agents.reviewing.controls import ADDITIONS
from fsr_core.research.agents.sessions import prompt
from tests.support.model_server import Answer
from tests.support.site import article

TOPIC = "How are tea exports and tea prices doing? How are coffee exports and coffee farms doing?"
PAGES = {
    "/tea": article(
        "Tea exports",
        "Kenya exported 522 million kilograms of tea in 2023. Pakistan bought 41.7% of all the tea that was shipped.",
        published="2026-03-01",
    ),
    "/auction": article(
        "Tea auction prices",
        "The average tea price at the Mombasa auction fell 9% to $2.24 a kilogram. Brokers blamed large unsold stocks.",
    ),
    "/coffee": article(
        "Coffee exports",
        "Coffee earnings rose 12% to $450 million last season. Belgium was the largest buyer of the coffee harvest.",
    ),
    "/farms": article(
        "Coffee farms",
        "Smallholders grow 71% of the coffee crop. The area planted with coffee has shrunk to 109,000 hectares.",
    ),
}
STEPS = (
    "plan",
    "gather",
    "review_knowledge",
    "author",
    "mend",
    "review_report",
    "verify",
    "absence",
    "identify",
    "condense",
    "ask",
    "table_row",
)


def block(text, tag):
    found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", text, re.DOTALL)
    return found[1] if found else ""


def step_of(conversation):
    step = next(step for step in STEPS if conversation.system.startswith(prompt(step)[:60]))
    if step == "author":
        return "write" if block(conversation.briefing, "your_task").startswith("Section:") else "outline"
    return step


def passage_sentences(text):
    """Each sentence of the passages that a request shows, with its citation."""
    return [
        f"{sentence[:-1]} [{id}]."
        for id, passage in re.findall(r"^\[(S\d+\.\d+)\] (?:\([^()]*\) )?(.*)$", text, re.MULTILINE)
        for sentence in re.findall(r"\S.*?\.(?= |$)", passage)
    ]


def cited_sentences(text):
    """The cited sentences of notes or sections, also where they stand as quotations."""
    found = re.findall(r"([A-Z][^\[\]\n]*?)\.? \[(S\d+\.\d+)\]\.?", text)
    return [f"{sentence} [{id}]." for sentence, id in dict.fromkeys(found)]


def is_near_miss(claim, passages):
    """Whether it is a reviewer's control: a claim with an invented fact, or one that the rules would not have sent."""
    if re.search("|".join(f", {each.format('[0-9]+')}" for each in ADDITIONS), claim):
        return True
    shown = dict(re.findall(r"^\[(S\d+\.\d+)\] (.*?)(?=^\[S\d|^## |\Z)", passages, re.MULTILINE | re.DOTALL))
    words = re.split(r" \((?:covered by|a search for it) ", claim)[0].rpartition("” is: ")[2]
    ids, arithmetic = tuple(cited_ids(claim)), tuple(arithmetic_in(claim))
    if not ids or "(doubt: " in claim or not shown.keys() >= set(ids):
        return False
    return check_claim(Claim(words, ids=ids, arithmetic=arithmetic), shown).outcome != "pass"


def up_to(words, sentences):
    kept = []
    for sentence in sentences:
        if (words := words - len(sentence.split()) + 1) < 0 and kept:
            break
        kept.append(sentence)
    return kept


def paragraphs(sentences):
    return "\n\n".join(" ".join(sentences[n : n + 5]) for n in range(0, len(sentences), 5))


@dataclass
class Scripted:
    """One method a step. A test overrides the step that it is about."""

    subjects: tuple = (("tea", "coffee"),)
    """What each round asks about. Each subject is a todo, a folder and a search."""
    note_words: int = 400

    def __call__(self, conversation):
        return getattr(self, step_of(conversation))(conversation)

    def questions(self, subjects):
        return [{"question": f"What about {name}?", "folder": name, "searches": [name]} for name in subjects]

    def plan(self, conversation):
        arguments = {"overview": "One question a subject.", "questions": self.questions(self.subjects[0])}
        return Answer(calls=[("submit_plan", arguments)])

    def note(self, conversation):
        subject = block(conversation.briefing, "your_question").split()[-1].strip("?")
        seen = "\n".join(text for role, text in conversation.messages if role != "assistant")
        sentences = dict.fromkeys(passage_sentences(seen))
        return subject, paragraphs(up_to(self.note_words, sentences))

    def gather(self, conversation):
        subject, text = self.note(conversation)
        if not text:
            return Answer(calls=[("finish", {"not_found": [f"anything on {subject}"]})])
        if conversation.last[-1].startswith("Error: Not finished"):
            return Answer(calls=[("finish", {})])
        rating = {"ids": sorted(set(re.findall(r"\[(S\d+)\.", text))), "type": "news", "reliability": "medium"}
        note = {"name": subject, "text": f"# {subject.capitalize()}\n\n{text}"}
        return Answer(calls=[("write_note", note), ("finish", {"sources": [rating]})])

    def review_knowledge(self, conversation):
        asked = block(conversation.briefing, "todos")
        later = [names for names in self.subjects if f"about {names[0]}?" not in asked]
        wanted = later[0] if later and not block(conversation.briefing, "round") else ()
        return Answer(calls=[("finish", {"todos": self.questions(wanted)})])

    def sections(self, conversation):
        """The title, words and evidence of each body section."""
        names = re.findall(r"^(?:=== )?([\w-]+)/[\w-]+\.md$", block(conversation.briefing, "notes"), re.MULTILINE)
        headings = block(conversation.briefing, "use_exactly_these_headings_after_the_takeaways").splitlines()
        names = list(dict.fromkeys(names))
        titles = headings or [name.capitalize() for name in names]
        return [(title, 300, names[n % len(names)]) for n, title in enumerate(titles)]

    def outline(self, conversation):
        body = (
            f"## {title}\n- question: What about {evidence}?\n- words: {words}\n- evidence: {evidence}"
            for title, words, evidence in self.sections(conversation)
        )
        top = "# The state of trade\nTrade is mixed.\n\n## Key Takeaways\n- role: takeaways\n- words: 200"
        return Answer("\n\n".join([top, *body]))

    def draft(self, conversation):
        """The evidence in the model's own words, so that it is not verbatim and goes to the reviewer."""
        briefing = conversation.briefing
        words = int(re.search(r"Length: about (\d+)", briefing)[1])
        if finished := block(briefing, "finished_sections"):
            firsts = [cited_sentences(section)[:1] for section in finished.split("=== ")]
            return "\n".join(f"- {sentence}" for sentence in up_to(words, [s for first in firsts for s in first]))
        task, more = block(briefing, "your_task"), block(briefing, "more_evidence")
        names = tuple(name for line in re.findall(r"^Its notes: (.*)", task, re.M) for name in line.split(", "))
        notes = f"{more}\n{block(briefing, 'notes')}".split("=== ")
        shown = passage_sentences(f"{more}\n{block(briefing, 'passages')}")
        own = cited_sentences("\n".join(note for note in notes if note.startswith(names)))
        asked = set(re.findall(r"\w{5,}", task.partition(prompt("body"))[0].lower()))
        own = own if names else [sentence for sentence in shown if asked & set(re.findall(r"\w+", sentence.lower()))]
        sentences = [sentence for sentence in shown if cited_ids(sentence)[-1] in cited_ids(task)] + own
        reworded = dict.fromkeys(re.sub(r" \[(?=S)", ", reports say [", sentence) for sentence in sentences)
        return paragraphs(up_to(words, reworded)) or "NOT FOUND"

    def write(self, conversation):
        return Answer(self.draft(conversation))

    def mend(self, conversation):
        listed = conversation.last[-1] if conversation.turn else block(conversation.briefing, "problems")
        problems = re.findall(r"^(\d+)\. ", listed, re.MULTILINE)
        return Answer(calls=[("edit", {"edits": [{"old": number, "new": ""} for number in problems]})])

    def doubts(self, claim):
        return False

    def verify(self, conversation):
        claims = re.findall(r"^(\d+)\. (.*)", block(conversation.briefing, "claims"), re.MULTILINE)
        passages = block(conversation.briefing, "passages")
        wrong = [number for number, claim in claims if self.doubts(claim) or is_near_miss(claim, passages)]
        return Answer("\n".join([*(f"{number} not: no passage says so" for number in wrong), "END"]))

    def absence(self, conversation):
        numbers = re.findall(r"^(\d+)\. ", block(conversation.briefing, "missing"), re.MULTILINE)
        return Answer("\n".join(f"{number}: none" for number in numbers))

    def identify(self, conversation):
        return Answer("{}")

    def review_report(self, conversation):
        return Answer(calls=[("finish", {})])

    def ask(self, conversation):
        question = block(conversation.briefing, "question").splitlines()[0]
        sentences = passage_sentences(block(conversation.briefing, "passages"))
        # Passages come in the order in which their pages were fetched, which varies.
        sentences.sort(key=lambda sentence: -len(set(question.split()) & set(sentence.split())))
        return Answer(f"Understood: {question}\n{' '.join(sentences[:2]) or 'NOT FOUND'}")

    def condense(self, conversation):
        return Answer(", ".join(re.findall(r"^\[(S\d+\.\d+)\]", conversation.briefing, re.MULTILINE)[:6]))
