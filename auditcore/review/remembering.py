"""What one packet's review leaves in the history for later ones: answers, and corrections to rules."""

import contextlib
import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from auditcore.errors import WriteError
from auditcore.ledger import History
from auditcore.model.questions import Answer
from auditcore.model.rules import Clause, Policy
from auditcore.model.verdicts import digest
from auditcore.review import rules_file
from auditcore.review.log import Step
from auditcore.review.rules_file import Correction
from auditcore.review.state import closing_step, standing_steps
from auditcore.text import fold_text

_CORRECTION = "correction:"
_EARLIER = Path("an earlier packet")  # as findings name the correction's source


def remembered(history: History, steps: list[Step]) -> dict[str, Answer]:
    """A closed packet keeps what was remembered when it closed, so that its files never change."""
    if closing := closing_step(steps):
        return {key: Answer(*each) for key, each in closing.data.get("remembered", {}).items()}
    return history.remembered()


def answers(known: Mapping[str, Answer], steps: list[Step]) -> dict[str, Answer]:
    """About rules and facts. The packet's own outrank those of other packets."""
    own = (step for step in standing_steps(steps) if step.kind == "answer" and not step.events)
    return {**known, **{step.data["key"]: Answer(step.data["value"], step.reviewer, step.at) for step in own}}


def earlier_corrections(known: Mapping[str, Answer], policy: Policy, own_file: Path) -> list[Correction]:
    """Those that other packets made to clauses that this policy has too."""
    found = []
    for key, file, text in _corrections(known):
        for each in rules_file.read_corrections(text, _EARLIER) if file != _place(own_file) else ():
            if any(map(each.is_for, policy.clauses)) or key == _key(None, policy):
                found.append(each)
    return found


def keep_corrections(
    history: History, own: Sequence[Correction], policy: Policy, own_file: Path, reviewer: str
) -> None:
    """Make the history agree with the packet's rules.toml, which is also edited by hand."""
    known, here = history.remembered(), _place(own_file)
    wanted = dict(_as_texts(own, policy))
    changes: dict[str, str | None] = {
        key: None for key, file, _ in _corrections(known) if file == here and key not in wanted
    }
    for key, text in wanted.items():
        if key not in known or (
            json.loads(known[key].value)["toml"] != text and _is_newer(own_file, known[key])
        ):
            changes[key] = json.dumps({"file": here, "toml": text})
    with contextlib.suppress(WriteError):  # a history that may only be read is no reason to refuse the packet
        for key, value in changes.items():
            history.remember(key, value, reviewer)


def _as_texts(own: Sequence[Correction], policy: Policy) -> Iterator[tuple[str, str]]:
    for clause in policy.clauses if own else ():
        for each in own:
            if each.is_for(clause):
                yield (
                    _key(clause, policy),
                    rules_file.with_correction("", _EARLIER, policy, clause, each.rules),
                )
    if added := [rule for each in own if not each.clause for rule in each.rules]:
        yield _key(None, policy), rules_file.with_correction("", _EARLIER, policy, None, added)


def _key(clause: Clause | None, policy: Policy) -> str:
    """Rules that no clause states belong to the policy as a whole."""
    return _CORRECTION + (
        digest(fold_text(clause.text), fold_text(clause.context))
        if clause
        else digest(fold_text(policy.text))
    )


def _corrections(known: Mapping[str, Answer]) -> Iterator[tuple[str, str, str]]:
    for key, answer in known.items():
        if key.startswith(_CORRECTION):
            fields = json.loads(answer.value)
            yield key, fields["file"], fields["toml"]


def _is_newer(file: Path, than: Answer) -> bool:
    """Opening last year's packet must not bring last year's correction back."""
    is_from_here: bool = json.loads(than.value)["file"] == _place(file)
    return is_from_here or file.stat().st_mtime >= datetime.datetime.fromisoformat(than.at).timestamp()


def _place(file: Path) -> str:
    return str(file.resolve())
