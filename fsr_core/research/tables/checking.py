"""A cell at the gate. Each is checked alone, as a sentence of its own."""

from collections.abc import Sequence
from dataclasses import replace
from math import copysign

from fsr_core.citations.gate import Gate
from fsr_core.citations.rules.arithmetic import calculate
from fsr_core.citations.verdicts import Reviewer, Verdict
from fsr_core.tables.figures import figure_in
from fsr_core.tables.table_file import Cell, inputs_of
from fsr_core.text.markdown import escape
from fsr_core.text.words import plain


def checked(gate: Gate, cell: Cell) -> tuple[Cell, Verdict]:
    """The cell as the rules leave it. One that fails is open, and says why."""
    about = ", ".join(filter(None, [cell.basis.rstrip("."), cell.period]))
    # In a list item, the last citation covers every sentence.
    verdicts = gate.check(f"- {escape(': '.join(filter(None, [about, cell.value])))} {cell.citation}.")
    verdict = max(verdicts, key=lambda one: (one.state == "failed", one.state == "doubtful", one.claim.start))
    if verdict.state == "failed":
        remark = f"The answer that was given did not pass the check. {verdict.reason}"
        return Cell(passages=tuple(item.id for item in verdict.evidence), remark=remark, by=cell.by), verdict
    status = "doubtful" if verdict.state == "doubtful" else "found"
    update: dict[str, object] = {"status": status, "remark": verdict.reason, "arithmetic": ""}
    if figure := figure_in(cell.value):
        # The value ends the sentence, after any figure in its basis.
        if working := next((one for one in reversed(verdicts[-1].workings) if one.figure in plain(cell.value)), None):
            inputs = inputs_of(working)
            update |= {"arithmetic": working.arithmetic, "formula": working.formula, "inputs": inputs}
            update |= {"status": status.replace("found", "derived")}
            exact = calculate(working.formula.format(*(f"({one.value!r})" for one in inputs)))
        else:
            exact = next(
                (one.value for one in reversed(verdicts[-1].located) if one.figure in plain(cell.value)), figure.value
            )
        update |= {"unrounded": copysign(exact, figure.value) if exact else 0.0}
    return cell.model_copy(update=update), verdict


def reviewed(reviewer: Reviewer, answers: Sequence[tuple[str, Cell, Verdict]]) -> list[Cell]:
    """Whether each cell answers its question, and means what its passages say. The rules cannot tell either."""
    claims = []
    for question, cell, verdict in answers:
        about = ", ".join(filter(None, [cell.basis.rstrip("."), cell.period]))
        text = f"The answer to “{question}” is: {cell.value} ({about}) {cell.citation}."
        claims.append(replace(verdict, claim=replace(verdict.claim, text=text, start=0, end=len(text))))
    judgements = {judgement.key: judgement for judgement in reviewer(claims, claims)} if claims else {}

    def judged(cell: Cell, claim: Verdict) -> Cell:
        if not (judgement := judgements.get(claim.key)):
            return cell
        passed = "derived" if cell.arithmetic else "found"
        status, remark = (passed, "") if judgement.supported else ("doubtful", judgement.reason)
        return cell.model_copy(update={"status": status, "remark": remark})

    return [judged(cell, claim) for (_, cell, _), claim in zip(answers, claims, strict=True)]
