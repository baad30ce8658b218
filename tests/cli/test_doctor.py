import pytest

from fsr_core.cli import main
from tests.support.model_server import KEYS, Answer, Fault, ModelServer
from tests.support.site import TEA, Site


@pytest.fixture
def doctor(monkeypatch, capsys):
    def examine(answer, *options, **variables):
        with ModelServer(answer) as model, Site({"/tea": TEA}) as site:
            for name, value in (model.environment() | site.environment() | variables).items():
                monkeypatch.setenv(name, value)
            with pytest.raises(SystemExit) as ended:
                main(["doctor", "--url", f"{site.url}/tea", *options])
        return ended.value.code, capsys.readouterr().out, model, site

    return examine


def ready(seen):
    known = seen.headers.get("authorization", "").removeprefix("Bearer ") in KEYS.values()
    return Answer(calls=[("ready", {})]) if known else Fault(401, "Unknown key.")


def test_doctor_proves_each_part_with_one_small_request(doctor):
    code, out, model, site = doctor(ready)
    assert code == 0
    assert [line.split()[:2] for line in out.splitlines()] == [
        ["ok", f"{part}:"] for part in ("Model", "Search", "Fetching", "Ranking")
    ]
    assert ([seen.tools for seen in model.requests], len(site.searches), site.reads["/tea"]) == ([["ready"]], 1, 1)


def test_a_wrong_key_fails_and_the_other_parts_are_still_tried(doctor):
    code, out, *_ = doctor(ready, "--backbone", "compatible:scripted", FSR_COMPATIBLE_API_KEY="wrong")
    assert code == 1
    assert "FAILED  Model: The key was refused: check FSR_COMPATIBLE_API_KEY" in out and "ok      Search" in out


def test_a_model_that_only_talks_fails_and_no_search_is_made_with_the_web_off(doctor):
    code, out, _, site = doctor(lambda _: Answer("Ready!"), "--no-web")
    assert (code, site.searches) == (1, [])
    assert "did not call its tool" in out
