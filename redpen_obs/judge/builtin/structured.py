"""Sends a claim to the comparison that suits its form."""

from collections.abc import Sequence

from redpen_obs.judge.builtin import comparisons, fields, levels, trends
from redpen_obs.judge.builtin.finding import Finding
from redpen_obs.judge.builtin.shelf import Shelf
from redpen_obs.judge.builtin.statement import Statement
from redpen_obs.models.entailment import Entailment
from redpen_obs.records import Evidence


def findings(statement: Statement, evidence: Sequence[Evidence], model: Entailment) -> list[Finding]:
    """What the labelled values and table rows of the evidence say of the claim."""
    if statement.negated:
        return []
    shelf = Shelf(evidence, statement)
    if compared := list(comparisons.judge(statement, shelf)) or list(
        comparisons.judge_greatest(statement, shelf)
    ):
        return compared
    if trends.speaks_of_change(statement):
        return trends.judge(statement, shelf, model)
    if statement.is_open_ended and statement.amounts:
        return []
    counted = statement if statement.amounts else statement.with_shares()
    return [
        *levels.judge(counted, shelf, model),
        *levels.judge_date(statement, shelf),
        *fields.judge(counted, shelf),
    ]
