"""Running one agent session: its prompt, its transcript, and handing over when it is full."""

from collections.abc import Callable, Sequence
from importlib.resources import files

from fsr_core.errors import FsrError
from fsr_core.react.loop import Ending, OnText, Step, run_session
from fsr_core.react.tools import Tool
from fsr_core.research.runs.run import Run
from fsr_core.workspace.records import Role, TranscriptStep

REFUSED = "The model or its provider refused the work on “{}”, and the run went on without it. See its transcript."
HANDOVERS = 3
LARGEST_BRIEFING = 200_000
"""Tokens. Providers charge more for longer requests, and models read them less well."""


def prompt(name: str) -> str:
    folder = files(__package__).joinpath("prompts")
    text = folder.joinpath(f"{name}.md").read_text(encoding="utf-8")
    return text.replace("{citing}", folder.joinpath("citing.md").read_text(encoding="utf-8")).strip()


def converse(
    run: Run,
    role: Role,
    session: str,
    system: str,
    briefing: Callable[[int], str | tuple[str, str]],
    tools: Sequence[Tool] = (),
    *,
    on_text: OnText | None = None,
    max_turns: int = 8,
    share: float = 0.4,
) -> Ending:
    """`briefing` is given the tokens that it may take: `share` of the window, so that the rest is left for reading.

    A session that is full hands over to a fresh one.
    A briefing in two parts starts with the one that other sessions send too, which the provider then caches.
    """
    transcript = run.workspace.transcript(session)

    def observe(step: Step) -> None:
        transcript.add(TranscriptStep(kind=step.kind, text=step.text, name=step.name))

    for _ in range(1 + HANDOVERS):
        model = run.model(role)
        text = briefing(min(int(model.room * share), LARGEST_BRIEFING))
        shared, own = ("", text) if isinstance(text, str) else text
        ending = run_session(
            model, system, own, tools, shared=shared, on_text=on_text, max_turns=max_turns, observe=observe
        )
        if ending.name != "full":
            break
    if ending.name == "full" and role == "builder" and not run.workspace.notes():
        raise FsrError(model.window_too_small())
    if ending.name == "full":
        run.workspace.notice(model.window_too_small())
    elif ending.name == "refused":
        run.workspace.notice(REFUSED.format(session))
    return ending
