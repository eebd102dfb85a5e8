"""Short ways to write a rule, and what came of a claim."""

from decimal import Decimal

from auditcore.model.rules import Rule


def rule(kind, value=None, subject=None, per=None, **more):
    return Rule(kind, None if value is None else Decimal(value), subject, per, line=1, **more)


def cap(value, subject=None, per="claim", **more):
    return rule("cap", value, subject, per, **more)


def outcome(verdict):
    """Such as "reduce 80.00 over_cap"."""
    return " ".join([verdict.action, f"{verdict.allowed:.2f}", *(each.code for each in verdict.findings)])


def outcomes(verdicts):
    return [outcome(verdict) for verdict in verdicts]


def allowed(verdicts):
    return [f"{verdict.allowed:.2f}" for verdict in verdicts]


def hints(verdict):
    return [hint.code for hint in verdict.hints]


def issue(verdict):
    return "; ".join(finding.message for finding in verdict.findings)


def asked(audit, at=0):
    """What each choice would allow a claim, for each open question about it."""
    now = audit.verdicts[at].allowed
    return [
        {choice.id: f"{choice.allowed.get(at, now):.2f}" for choice in question.choices}
        for question in audit.questions_on(at)
    ]


def after(audit, answer, at=0):
    """What a claim would be allowed once its one question is answered."""
    (question,) = audit.questions_on(at)
    trial = audit.trial(question.claims, [(question.doubt, answer)])
    return f"{trial.allowed.get(at, audit.verdicts[at].allowed):.2f}"
