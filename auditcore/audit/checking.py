"""One claim through the checks, in the light of the reviewer's answers and of the claims that resemble it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

from auditcore.audit import doubts
from auditcore.audit.assess import Assessment, assess
from auditcore.audit.doubts import EACH, ECB, YES
from auditcore.audit.preparing import prepare
from auditcore.audit.relations import Relation
from auditcore.audit.settling import allowed_alone
from auditcore.audit.unsure import Rulebooks
from auditcore.model.findings import Finding
from auditcore.model.history import PastClaim
from auditcore.model.packet import Packet
from auditcore.model.rules import Policy
from auditcore.model.verdicts import Corrections, Decision
from auditcore.packet import Exchange, reference_rate
from auditcore.rules import Asker, Case, Rulebook, attachment_finding
from auditcore.subjects import related
from auditcore.text.money import ZERO

_THRESHOLDS = ("approval_missing", "missing_attachment")


class Checker:
    """The doubts that its methods raise are left with `asker`."""

    def __init__(
        self,
        packet: Packet,
        policy: Policy,
        exchange: Exchange,
        answers: Mapping[str, str],
        paid: Sequence[PastClaim],
    ) -> None:
        self._packet, self._exchange = packet, exchange
        self.asker = Asker(answers)
        self._books = Rulebooks(policy, packet, exchange, self.asker, [past.claim for past in paid])
        self._may_lift = [clause for clause in policy.clauses if clause.may_lift]
        self._confirmed = self._books.confirmed()
        self.book = self._books.adding(self._confirmed)
        self._chosen_files: dict[str, int] = {}

    def choose_files(self, corrections: Mapping[int, Corrections]) -> set[int]:
        """Note which likely receipts now have their claim. Returns the claims whose choice that changes."""
        likely, before = self._packet.likely, self._chosen_files
        self._chosen_files = {
            each.file: at
            for at in sorted(likely.keys() & corrections.keys(), reverse=True)
            for each in likely[at]
            if each.file in corrections[at].linked
            or doubts.file_choice(each.file) == corrections[at].answers.get(doubts.FILE)
        }
        moved = {file for file, _ in before.items() ^ self._chosen_files.items()}
        return {at for at in likely if any(each.file in moved for each in likely[at])} if moved else set()

    @contextmanager
    def supposing(self, answers: Mapping[str, str]) -> Iterator[None]:
        before = self.asker.answers, self._confirmed, self.book
        if answers:
            self.asker.answers = {**self.asker.answers, **answers}
            self._confirmed = self._books.confirmed()
            self.book = self._books.adding(self._confirmed)
        try:
            yield
        finally:
            self.asker.answers, self._confirmed, self.book = before

    def prepare(self, at: int, fix: Corrections) -> Case:
        claim, files, book = self._packet.claims[at], self._packet.attachments, self._books.of_all
        mails = self._packet.approvals.get(at, ())
        case = prepare(claim, files, self._exchange, fix, book.telling, mails)
        if case.amount is None and (rate := self._missing_rate(case)):
            claim = claim._replace(rate=rate)
        if not case.attachments and at in self._packet.likely and (file := self._likely_file(at, case)):
            claim = claim._replace(files=(file,))
        if claim is self._packet.claims[at]:
            return case
        return prepare(claim, files, self._exchange, fix, book.telling, mails)

    def assess(self, at: int, case: Case, relation: Relation) -> Assessment:
        if (
            refusal := relation.duplicate
            or self._on_card(at, case)
            or (relation.repeats and self._repeat(case, relation))
        ):
            problem = self.attachment_finding(case)
            return Assessment(ZERO, (refusal, problem) if problem else (refusal,))
        assessment, book = self._under_unsure_rules(case, relation)
        if self._may_lift and (lifted := self._lifted(case, assessment)):
            fix = replace(case.corrections, cleared=case.corrections.cleared + lifted)
            assessment = assess(case._replace(corrections=fix), relation.standing, book)
        if relation.split and self.asker.ask(doubts.about_split(case, relation.split), case) == YES:
            assessment = self._as_one_purchase(case, relation, assessment)
        if (cut := case.corrections.follows) and self.asker.ask(
            doubts.about_successor(case, cut), case
        ) == YES:
            assessment = _cut_again(assessment, cut)
        return assessment._replace(hints=assessment.hints + relation.hints) if relation.hints else assessment

    def attachment_finding(self, case: Case) -> Finding | None:
        return attachment_finding(case, self.book)

    def _missing_rate(self, case: Case) -> Decimal | None:
        claim, home = case.claim, self._exchange.home
        if not (claim.amount and claim.currency and home):
            return None
        reference = reference_rate(claim.currency, home, claim.date) if claim.date else None
        answer = self.asker.ask(doubts.about_rate(case, home, reference), case)
        return reference if answer == ECB else Decimal(answer) if answer else None

    def _likely_file(self, at: int, case: Case) -> str | None:
        """Until the reviewer picks one, the claim has no receipt: a likely one is no evidence to pay on."""
        likely = [each for each in self._packet.likely[at] if self._chosen_files.get(each.file, at) == at]
        answer = likely and self.asker.ask(doubts.about_file(case, likely), case)
        return next((each.file for each in likely if doubts.file_choice(each.file) == answer), None)

    def _on_card(self, at: int, case: Case) -> Finding | None:
        match = self._packet.on_card.get(at)
        if match is None or "paid_by_company" in case.corrections.cleared:
            return None
        if not match.sure and self.asker.ask(doubts.about_card(case, match), case) != YES:
            return None
        detail = f"the card statement has {doubts.charged(match)}"
        return Finding("paid_by_company", "paid by company card", "reject", ZERO, detail=detail)

    def _repeat(self, case: Case, relation: Relation) -> Finding | None:
        return next((found for doubt, found in relation.repeats if self.asker.ask(doubt, case) == YES), None)

    def _under_unsure_rules(self, case: Case, relation: Relation) -> tuple[Assessment, Rulebook]:
        """An unsure rule cuts nothing until it is confirmed, but one that allows more is presumed."""
        books, standing = self._books, relation.standing
        best, book = assess(case, standing, self.book), self.book
        if not books.unsure:
            return best, book
        raised = self.asker.take()
        outcomes: dict[Rulebook, tuple[Assessment, object]]
        outcomes = {self.book: (best._replace(hints=()), raised)}

        def outcome(of: Rulebook) -> tuple[Assessment, object]:
            if of not in outcomes:
                outcomes[of] = assess(case, standing, of)._replace(hints=()), self.asker.take()
            return outcomes[of]

        bearing = []
        for doubt in (
            books.bearing_on(case.expense) if outcome(books.of_all) != outcome(books.of_sure) else ()
        ):
            with_it = books.adding(self._confirmed | {doubt.key})
            if outcome(with_it) == outcome(books.adding(self._confirmed - {doubt.key})):
                continue
            bearing.append(doubt)
            is_open = doubt.key not in self.asker.answers
            if is_open and allowed_alone(case, outcome(with_it)[0]) > allowed_alone(case, best):
                best, book = assess(case, standing, with_it), with_it
                raised = self.asker.take()
        self.asker.take()
        for doubt in (*raised, *bearing):
            self.asker.ask(doubt, case)
        return best, book

    def _lifted(self, case: Case, assessment: Assessment) -> tuple[str, ...]:
        """The codes of the cuts that an unchecked clause lifts. None is, until the reviewer says so."""
        cuts = [(each.code, each.rule) for each in assessment.findings if each.effect == "reduce"]
        cuts += [("over_cap", cap.rule) for cap in assessment.shared_caps]
        lifted = []
        for clause in self._may_lift if cuts else ():
            for code, rule in cuts if any(related(each, case.expense) for each in clause.subjects) else ():
                if rule is None or rule.correction:
                    continue
                answer = self.asker.ask(doubts.about_lifting(clause, rule), case)
                if answer == EACH:
                    answer = self.asker.ask(doubts.about_exception(clause, rule, case), case)
                lifted += [code] * (answer == YES)
        return tuple(lifted)

    def _as_one_purchase(self, case: Case, relation: Relation, assessment: Assessment) -> Assessment:
        """With the holds that the whole purchase would have."""
        assert relation.split
        whole = assess(case._replace(amount=relation.split.together), relation.standing, self.book)
        holds = {
            each.code: each._replace(detail=relation.split.why)
            for each in whole.findings
            if each.code in _THRESHOLDS and each.effect == "hold"
        }
        others = tuple(each for each in assessment.findings if each.code not in holds)
        return assessment._replace(findings=(*others, *holds.values()))


def _cut_again(assessment: Assessment, cut: Decision) -> Assessment:
    payable = assessment.payable if cut.action == "hold" else min(assessment.payable, cut.allowed)
    finding = Finding(
        "decided_before", "decided before", cut.action, supply="what was asked for then", detail=cut.reason
    )
    return assessment._replace(payable=payable, findings=(*assessment.findings, finding))
