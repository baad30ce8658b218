import threading
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from fsr_core.backbones.messages import ToolCall
from fsr_core.errors import CapReachedError, FsrError, StoppedError, ToolError
from fsr_core.react.tools import Finished, tool
from fsr_core.react.turn import run_calls


class Section(BaseModel):
    title: str
    kind: Literal["body", "conclusion"] = "body"


class Desk:
    def outline(self, sections: list[Section], words: Annotated[int | None, Field(description="Cap")] = None) -> str:
        """Save the
        outline."""
        return f"{sections[0].title} {words}"


def run(tools, *names, checkpoint=lambda: None):
    calls = [ToolCall(str(number), name, "") for number, name in enumerate(names)]
    return run_calls(calls, {each.name: each for each in tools}, checkpoint)


def finish() -> Finished:
    return Finished("done")


def test_the_schema_comes_from_the_signature_and_holds_nothing_spare():
    spec = tool(Desk().outline).spec
    kind = {"default": "body", "enum": ["body", "conclusion"], "type": "string"}
    section = {"type": "object", "properties": {"title": {"type": "string"}, "kind": kind}, "required": ["title"]}
    assert (spec.name, spec.description) == ("outline", "Save the outline.")
    assert spec.parameters == {
        "type": "object",
        "properties": {
            "sections": {"type": "array", "items": section},
            "words": {"type": "integer", "description": "Cap"},
        },
        "required": ["sections"],
    }


def test_arguments_arrive_as_their_types():
    assert tool(Desk().outline).bind('{"sections": [{"title": "A"}], "words": "300"}')() == "A 300"


def test_null_stands_for_the_default():
    def read(page: int = 1) -> str:
        return str(page)

    assert tool(read).bind('{"page": null}')() == "1"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ('{"sections": [{"title": "A', "not valid JSON"),
        ("[]", "one JSON object"),
        ("", "sections: Field required"),
        ('{"sections": [{}], "wrods": 1}', r"sections.0.title.*wrods.*takes: sections, words"),
    ],
)
def test_bad_arguments_are_explained(arguments, told):
    with pytest.raises(ToolError, match=told):
        tool(Desk().outline).bind(arguments)


def test_calls_run_at_once_and_ordered_ones_after_them_in_order():
    together, ran = threading.Barrier(2, timeout=10), []

    def read() -> str:
        together.wait()
        ran.append("read")
        return "text"

    def save() -> str:
        ran.append("save")
        return f"saved {len(ran)}"

    tools = [tool(read), tool(save, ordered=True), tool(finish, ordered=True)]
    turn = run(tools, "save", "read", "save", "read", "finish")
    assert [result.text for result in turn.results] == ["saved 3", "text", "saved 4", "text", "Finished."]
    assert turn.finished == Finished("done")


def test_a_session_does_not_finish_over_a_call_that_could_not_be_run():
    turn = run([tool(Desk().outline), tool(finish, ordered=True)], "outline", "finish")
    assert turn.finished is None
    assert turn.results[1].text.startswith("Not finished")


def test_a_tool_that_hangs_is_given_up_or_stopped():
    released, started = threading.Event(), threading.Event()

    def hang() -> str:
        started.set()
        return str(released.wait(30))

    def stop():
        if started.is_set():
            raise StoppedError

    with pytest.raises(StoppedError):
        run([tool(hang)], "hang", checkpoint=stop)
    assert "time limit" in run([tool(hang, seconds=0.01)], "hang").results[0].text
    released.set()


def failing(error):
    def fail() -> str:
        raise error

    return [tool(fail)]


def test_the_models_mistake_is_a_result():
    assert run(failing(ToolError("No such file.")), "fail").results[0].text == "Error: No such file."


@pytest.mark.parametrize("kind", [FsrError, CapReachedError])
def test_what_the_model_cannot_mend_ends_the_session(kind):
    with pytest.raises(kind):
        run(failing(kind()), "fail")
