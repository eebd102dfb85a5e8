"""What a reviewer should know about the packet as a whole."""

from collections import Counter
from collections.abc import Iterator

from auditcore.audit import Audit
from auditcore.model.packet import whole_file
from auditcore.model.rules import Rule
from auditcore.review.session import Session
from auditcore.review.state import closing_step
from auditcore.rules import describe
from auditcore.text import count, fold, shorten, some

_FEWEST_FOR_A_PATTERN = 3
NO_RULES = (
    "No rule was read from the policy, so no claim was checked against it: only receipts, amounts and "
    "duplicates were. Add its rules on the policy screen (p), or in review/rules.toml."
)


def unused_files(audit: Audit) -> list[str]:
    """A file of several receipts is listed by its parts."""
    files = audit.packet.attachments
    used = {name for case in audit.cases for name in case.claim.files}.union(*audit.packet.approvals.values())
    unused = (
        name for name in files if name not in used and not (files[name].parts or files[name].is_pending)
    )
    return [name for name in unused if whole_file(name, audit.packet.paths) not in used]


def sweeping_rule(audit: Audit) -> Rule | None:
    """The rule that stops most of the packet, which is more likely misread than broken so often."""
    rule, stopped = max(_stopped_by(audit).items(), key=lambda pair: pair[1], default=(None, 0))
    return rule if stopped >= _FEWEST_FOR_A_PATTERN and 2 * stopped > audit.totals.claims else None


def _stopped_by(audit: Audit) -> Counter[Rule]:
    if 2 * audit.totals.undecided <= audit.totals.claims:
        return Counter()
    return Counter(
        rule
        for verdict in audit.verdicts
        if verdict.undecided
        for rule in {each.rule for each in verdict.findings if each.code != "missing_attachment"}
        if rule
    )


def _of_sweeping_rule(session: Session) -> Iterator[str]:
    if rule := sweeping_rule(session.audit):
        where = f" ({session.packet.policy_name}, line {rule.line})" if rule.line else ""
        yield (
            f"One rule stops {_stopped_by(session.audit)[rule]:,} of {session.audit.totals.claims:,} claims: "
            f'"{shorten(rule.clause, 200)}"{where}. It was read as "{describe(rule)}". If the policy means '
            "something else, correct the rule on the policy screen (p) or in review/rules.toml."
        )


def _of_decisions(session: Session) -> Iterator[str]:
    audit, state = session.audit, session.state
    decided = {at: audit.verdicts[at] for at in sorted(state.entries)}
    if returned := [audit.name(at) for at, verdict in decided.items() if verdict.stale]:
        yield (
            f"{count(len(returned), 'decision')} returned for review, since the claim, its attachment or the "
            f"recommendation has changed: {some(returned)}."
        )
    if outlasting := [
        audit.name(at)
        for at, each in decided.items()
        if each.decision and each.decision.recommendation != each.fingerprint and each.is_overruled
    ]:
        yield (
            f"This version recommends something else for {some(outlasting)} than the one that you decided "
            "with. Your decisions stand unless you change them."
        )
    if lapsed := [f"{audit.name(at)} ({fact})" for at in decided for fact in state.lapsed(at)]:
        yield f"Corrections no longer apply, since what they corrected has changed: {some(lapsed)}."
    if gone := {event.key: (step, event) for step, event in state.gone if step.kind == "decision"}:
        names = [
            f"{event.receipt_id} ({event.data['action']}, by {step.reviewer})"
            for step, event in gone.values()
        ]
        yield (
            f"{count(len(gone), 'decided claim is', 'decided claims are')} no longer in the packet: "
            f"{some(names, 20)}. The decision log keeps every decision."
        )


def changed_since_closing(session: Session) -> bool:
    return closing_step(session.log.steps) is not None and not session.is_as_closed


def _namesakes(audit: Audit) -> list[str]:
    if "email" not in audit.book.roles:
        return []
    people = {(claim.employee, claim.email.lower()) for claim in audit.packet.claims if claim.email}
    addresses = Counter(name for name, _ in {(fold(name), address) for name, address in people})
    names = sorted({name for name, _ in people if addresses[fold(name)] > 1})
    return [
        f"Several e-mail addresses go with the name {some(names)}. Each is paid apart, but caps and "
        "duplicates take them for one person: make the names differ if they are not."
    ] * bool(names)


def warnings(session: Session) -> list[str]:
    audit, policy = session.audit, session.policy
    found = list(_of_sweeping_rule(session)) if policy.rules or policy.unsure else [NO_RULES]
    if changed_since_closing(session):
        found.append(
            "The packet has changed since it was closed, and the history holds what was paid then. "
            "The pay command pays only what is new. Reopen it to decide anything."
        )
    if session.options.history and not session.options.history.exists():
        found.append(
            f"The history {session.options.history} does not exist, so no claim was checked against earlier "
            "payments. Check the path, unless this is the first packet to be paid into it."
        )
    found += [*session.draft_warnings, *session.paid.warnings, *_namesakes(audit)]
    found += [*audit.packet.warnings, *audit.book.exchange.warnings(audit.packet.claims), *policy.warnings]
    if unused := [name.removeprefix("receipt_texts/") for name in unused_files(audit)]:
        found.append(f"{count(len(unused), 'file belongs', 'files belong')} to no claim: {some(unused)}.")
    return [*found, *_of_decisions(session)]
