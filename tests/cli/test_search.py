import json

import pytest

from fsr_core.cli import main
from fsr_core.workspace.workspace import Workspace
from tests.support.filings import add_reports


@pytest.fixture
def fsr_search(tmp_path, capsys):
    library = add_reports(Workspace.create(tmp_path / "library", "Filings"))

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["search", str(library.root), *arguments])
        return ended.value.code, *capsys.readouterr()

    return run


def test_json_is_one_passage_a_line_and_remarks_stay_out_of_it(fsr_search):
    code, out, err = fsr_search("Acme's net sales and goodwill in 2022", "--limit", "2", "--json")
    rows = [json.loads(line) for line in out.splitlines()]
    assert code == 0 and len(rows) == 2 and list(rows[0]) == ["id", "file", "url", "title", "page", "text"]
    assert rows[0]["title"] == "Acme annual report 2022" and "4,022" in rows[0]["text"]
    assert "Acme, 2022: 3 of 6 sources" in err and "There are more" in err


def test_filters_limit_the_sources(fsr_search):
    out = fsr_search("employees", "--subject", "TTL", "--period", "2021")[1]
    assert out.count("[S") == 1 and "Target annual report 2021" in out


@pytest.mark.parametrize("arguments", [("?",), ("sales", "--limit", "0"), ("sales", "--period", "spring")])
def test_a_request_that_cannot_be_met_is_refused(fsr_search, arguments):
    code, out, _ = fsr_search(*arguments)
    assert code.startswith("fsr: ") and not out
