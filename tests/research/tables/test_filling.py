import json
import re
from contextlib import contextmanager

import pytest

from fsr_core.errors import FsrError
from fsr_core.research.agents.sessions import prompt
from fsr_core.research.tables import filling
from fsr_core.research.tables.corrections import correct
from fsr_core.research.tables.proposing import propose_columns
from fsr_core.research.updates.sources.purging import purge
from fsr_core.research.updates.sources.striking import strike, unstrike
from fsr_core.tables import store
from fsr_core.tables.view import view
from tests.support.ferry_lines import add_quarter, cells_of, ferry_lines, filled, values
from tests.support.model_server import Answer, Fault, ModelServer
from tests.support.scripted import Scripted, block

MODEL = "compatible:scripted"
OUTLOOK = "Outlook [raised | kept | cut]"


def is_row(conversation):
    return conversation.system == prompt("table_row")


def honest(conversation):
    """Answers any question about the outlook from the first passage on it that it was shown."""
    shown = re.search(r"\[(S\d+\.\d+)\] .*?(\w+ raised its outlook)", conversation.briefing)
    numbers = re.findall(r"^(\d+)\. ", block(conversation.briefing, "columns"), re.MULTILINE)
    return "\n".join(f"{n} | Raised | | {shown[2]}. | [{shown[1]}]" for n in numbers)


@contextmanager
def model(reply=honest):
    def script(conversation):
        answer = reply(conversation) if is_row(conversation) else Scripted()(conversation)
        return Answer(answer) if isinstance(answer, str) else answer

    with ModelServer(script) as server:
        yield server


def fill_with(server, workspace, rows=(), columns=()):
    """The cells, and the rows that the model was asked about."""
    before = len(server.requests)
    cells = filled(workspace, rows, columns, server.credentials(), MODEL)
    return cells, [request for request in server.requests[before:] if is_row(request)]


def test_a_session_fills_a_row_from_that_rows_sources_alone():
    def reply(conversation):
        return honest(conversation) if conversation.turn else Answer(calls=[("read_file", {"name": "S3"})])

    with model(reply) as server:
        rows, (first, second) = fill_with(server, ferry_lines(), ["Skerry"], [OUTLOOK])
    assert [(cell.status, cell.value, cell.by) for cell in rows["Skerry"]] == [("found", "raised", "model")]
    assert "Tern" not in first.briefing
    assert "not among the sources" in second.last[0]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("$1,322 million | | Revenue | [S2.2]", "did not pass the check"),
        ("$2,222 million | | Net sales | [S4.2]", "not from this row's sources"),
        ("$1,222 million | | Revenue |", "cite the passages"),
        ("about a billion or so | | Revenue | [S2.2]", "one figure"),
        ("$75 million | | Purchases of property and equipment | [S2.4, S1.4 = 95 - 40]", "did not pass the check"),
    ],
)
def test_a_wrong_cell_is_sent_back_and_never_shown_while_its_neighbour_stands(line, problem):
    with model(lambda _: f"1 | {line}\n2 | $219 million | | Operating income | [S2.2]") as server:
        rows, requests = fill_with(server, ferry_lines(), ["Skerry"], ["Revenue [figure]", "Profit"])
    wrong, right = rows["Skerry"]
    assert (wrong.status, wrong.value, wrong.searched, right.value) == ("open", "", False, "$219 million")
    assert problem in wrong.remark
    assert problem in requests[1].last[0]


def test_a_derived_cell_keeps_its_arithmetic_and_an_absent_one_says_that_it_was_searched_for():
    reply = "1 | $55 million | | Purchases of property and equipment | [S2.4, S1.4 = 95 - 40]\n2 | NOT FOUND"
    with model(lambda _: reply) as server:
        spending, crew = fill_with(server, ferry_lines(), ["Skerry"], ["Spending", "Crew"])[0]["Skerry"]
    assert (spending.status, spending.unrounded, len(spending.inputs)) == ("derived", 55e6, 2)
    assert (crew.status, crew.searched) == ("open", True)


def test_an_answer_that_the_reviewer_does_not_support_is_doubtful():
    def script(conversation):
        return Answer(
            "1 | cut | | The outlook changed. | [S2.1]" if is_row(conversation) else "1, 2 not: it was raised\nEND"
        )

    with ModelServer(script) as server:
        [cell] = fill_with(server, ferry_lines(), ["Skerry"], [OUTLOOK])[0]["Skerry"]
    assert cell.status == "doubtful"


def test_only_what_changed_is_done_again():
    workspace = ferry_lines()

    def asked(rows=(), columns=()):
        requests = fill_with(server, workspace, rows, columns)[1]
        return sorted((block(r.briefing, "row"), block(r.briefing, "columns").count("\n") + 1) for r in requests)

    with model() as server:
        assert asked(["Skerry"], [OUTLOOK]) == [("Skerry", 1)]
        assert asked() == []
        assert asked(["Tern"]) == [("Tern", 1)]
        assert asked(columns=["Plans [raised | cut]"]) == [("Skerry", 1), ("Tern", 1)]
        add_quarter(workspace, "Tern", 3)
        assert asked() == [("Tern", 2)]
        strike(workspace, "S2")
        assert asked() == []
        strike(workspace, "S3")
        assert asked() == [("Tern", 2)]


def test_a_strike_empties_its_cells_at_once_and_can_be_undone():
    workspace = ferry_lines()
    before = filled(workspace, ["Skerry", "S2"], ["Revenue"])
    strike(workspace, "S2")
    assert values(cells_of(workspace)) == {"Skerry": [""]}
    unstrike(workspace, "S2")
    assert cells_of(workspace) == before


def test_a_replaced_source_makes_its_cell_doubtful_until_it_is_filled_again():
    workspace = ferry_lines()
    filled(workspace, ["S2"], ["Revenue"])
    workspace.sources.set_state("S2", superseded_by=add_quarter(workspace, "Skerry", 2, extra=5).id)
    assert [cell.status for (cell,) in cells_of(workspace).values()] == ["doubtful"]
    assert [*values(filled(workspace)).values()] == [["$1,227 million"]]


def test_a_purge_leaves_nothing_of_the_source_in_a_table_or_its_versions():
    workspace = ferry_lines()
    filled(workspace, ["Skerry", "S2", "Tern"], ["Revenue"])
    store.replace(workspace, "Peers", lambda table: table.model_copy(update={"title": "Rivals"}))
    purge(workspace, "S2")
    assert not [path for path in workspace.root.rglob("*") if path.is_file() and b"1,222" in path.read_bytes()]
    assert values(cells_of(workspace)) == {"Skerry": [""], "Tern": ["$2,222 million"]}


def test_a_correction_stays_whether_it_was_made_on_the_page_or_in_the_file():
    workspace = ferry_lines()
    filled(workspace, ["Skerry", "Tern"], ["Revenue", "Double = {Revenue} * 2"])
    shown = view(workspace, "Peers")
    correct(workspace, "Peers", shown.rows[0].stored, shown.columns[0], "$1,300 million", passages="S2.2")
    path = workspace.root / "tables/peers.json"
    path.write_text(path.read_text().replace("$2,222 million", "$2,300 million"))
    for name in ("Skerry", "Tern"):
        add_quarter(workspace, name, 3)
    rows = filled(workspace)
    assert values(rows) == {
        "Skerry": ["$1,300 million", "$2,600 million"],
        "Tern": ["$2,300 million", "$4,600 million"],
    }
    assert [(cells[0].by, cells[0].passages) for cells in rows.values()] == [("analyst", ())] * 2


def test_a_failure_loses_no_finished_row():
    workspace = ferry_lines()
    workspace.change(workers=1)
    with (
        model(lambda c: Fault(401) if block(c.briefing, "row") == "Tern" else honest(c)) as server,
        pytest.raises(FsrError),
    ):
        fill_with(server, workspace, ["Skerry", "Tern"], [OUTLOOK])
    assert (
        json.loads((workspace.root / "tables/peers.json").read_text())["rows"][0]["cells"]["Outlook"]["value"]
        == "raised"
    )
    assert filling.fill_status(workspace, "Peers").state == "failed"
    assert [task.name for task in filling.due(workspace, "Peers")] == ["Tern"]


def test_the_cap_holds_and_the_rest_is_filled_once_it_is_raised():
    workspace = ferry_lines((1, 2, 3))
    workspace.change(max_tokens=9000, workers=1)
    with model() as server:
        fill_with(server, workspace, [f"S{n}" for n in range(1, 7)], [OUTLOOK])
        assert filling.fill_status(workspace, "Peers").state == "cut_short"
        assert 0 < sum(call.input + call.output for call in workspace.spending.read()) <= 9000
        workspace.change(max_tokens=900_000)
        assert [*values(fill_with(server, workspace)[0]).values()] == [["raised"]] * 6


def test_a_model_proposes_columns_and_mends_a_formula_that_cannot_work():
    replies = [
        "Share = {Dues} / {Sales}",
        "Sales = What were sales? [figure]\nDues = And dues?\nShare = {Dues} / {Sales}",
    ]
    with ModelServer(lambda conversation: Answer(replies[conversation.turn])) as server:
        columns = propose_columns(ferry_lines(), "How heavy are dues?", server.credentials(), MODEL)
    assert [column.kind for column in columns] == ["figure", "any", "formula"]
