"""Reads each clause in the light of the others: amendments, restatements, defaults and conflicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, NamedTuple

from auditcore.model.rules import Condition, Rule
from auditcore.policy.clauses import Draft
from auditcore.subjects import includes, narrower, parts
from auditcore.wording import NOTHING, ONLY_A_STEP, Proposal, Spans, all_of, known, left_out, shown_by

_LOOK_BACK = 12  # clauses within which "this limit" finds its cap
_MOST_WARNINGS = 20
_MOST_COMPARED = 200  # rules compared pair by pair; no real policy has more
_NAMES = {
    "cap": "cap",
    "mileage": "mileage rate",
    "tip": "tip limit",
    "receipt": "receipt threshold",
    "deadline": "deadline",
}


class _Held(NamedTuple):
    """A rule, where it is held."""

    draft: Draft
    proposal: Proposal

    @property
    def rule(self) -> Rule:
        return self.proposal.rule

    @property
    def line(self) -> int:
        return self.draft.line_of(self.proposal)

    def change(self, **fields: Any) -> None:
        self.proposal.rule = replace(self.rule, **fields)

    def drop(self, because: str) -> None:
        self.draft.proposals = [each for each in self.draft.proposals if each is not self.proposal]
        self.draft.effect = because


def _held(drafts: list[Draft], *kinds: str) -> Iterator[_Held]:
    return (_Held(draft, each) for draft in drafts for each in draft.proposals if each.rule.kind in kinds)


def _meaning(subject: str | None) -> frozenset[Any]:
    """Equal for "hotel" and "lodging"."""
    return frozenset(part[:2] for part in parts(subject)) if subject else frozenset()


def reconcile(drafts: list[Draft]) -> tuple[str, ...]:
    """Adjust the drafts' rules in place; return a warning for each conflict."""
    _amend_caps(drafts)
    _define_places(drafts)
    _add_exceptions(drafts)
    _exempt_from_approval(drafts)
    _drop_restated_thresholds(drafts)
    _drop_passing_demands(drafts)
    _drop_known_rates(drafts)
    _drop_repeated_guesses(drafts)
    siblings: dict[tuple[Any, ...], list[_Held]] = defaultdict(list)
    for held in _held(drafts, *_NAMES):
        if not held.proposal.doubts:
            siblings[held.rule.kind, _meaning(held.rule.subject), held.rule.per].append(held)
    warnings = []
    for group in siblings.values():
        if group[0].rule.kind in ("cap", "mileage"):
            _name_columns(group)
            _mark_default(group)
        warnings += _conflict(group)
        for held in group:  # alternatives go by one name, so that the audit weighs them together
            held.change(subject=group[0].rule.subject)
    return tuple(warnings[:_MOST_WARNINGS])


def _amendment(words: Spans) -> dict[str, bool]:
    """What a clause with no figure changes in the caps that it speaks of."""
    if words.has("MONEY PERCENT"):
        return {"lifted_by_approval": True} if words.find("APPROVER may|can APPROVAL more|DET|EXCESS") else {}
    is_beyond = words.has("OVER EXCESS more higher") and words.has("LIMIT rate rates amount amounts may can")
    is_beyond = is_beyond or bool(words.has("LIMIT") and words.has("IF") and words.has("NOT"))
    if is_beyond and words.has("APPROVAL APPROVED") and not words.has("DAYS COUNT"):
        return {"lifted_by_approval": True}
    return left_out(words) if words.has("LIMIT rate rates IT") or len(words) <= 6 else {}


def _amend_caps(drafts: list[Draft]) -> None:
    caps = list(islice(_held(drafts, "cap"), _MOST_COMPARED))
    for index, draft in enumerate(drafts):
        last = draft.phrases[-1].words if draft.phrases else NOTHING
        change = _amendment(draft.words) or (
            left_out(last)
            if len(draft.phrases) > 1 and not last.has("MONEY") and not draft.passage.cells
            else {}
        )
        if not change:
            continue
        names = [
            name
            for each in known(draft.words.untagged("TAX TIP"))
            if not each.is_travel
            for name in each.names
        ]
        about = [cap for cap in caps if any(includes(name, cap.rule.subject or "") for name in names)]
        if not names:
            is_general = draft.words.has("EVERY policy") and draft.words.has("limits caps")
            about = (
                [] if is_general else _just_stated(drafts[max(0, index - _LOOK_BACK) : index + 1])
            ) or caps * draft.words.has("LIMIT")
        for cap in about:
            cap.change(**change)
        if about:
            draft.proposals = [
                each for each in draft.proposals if each.rule.kind not in ("approval", "prohibited")
            ]
            lines = ", ".join(dict.fromkeys(str(cap.line) for cap in about[:_LOOK_BACK]))
            draft.effect, draft.unread = f"it amends the cap on line {lines}", ""


def _just_stated(recent: list[Draft]) -> list[_Held]:
    """The caps of the same sentence, else of the same paragraph, else of the same section."""
    start = max((i for i, draft in enumerate(recent) if not draft.passage.follows), default=0)
    section = max(
        (i for i, d in enumerate(recent) if d.passage.form == "heading" and not d.passage.cells), default=0
    )
    return next(filter(None, (list(_held(span, "cap")) for span in (recent[start:], recent[section:]))), [])


def _name_columns(group: list[_Held]) -> None:
    """Figures for one thing in one row differ by their columns, whatever those are called."""
    rows: dict[tuple[Any, ...], list[_Held]] = defaultdict(list)
    for held in group:
        if held.draft.passage.cells:
            rule = held.rule
            rows[id(held.draft), rule.condition, rule.currency, rule.start, rule.end].append(held)
    for held in (held for row in rows.values() if len(row) > 1 for held in row):
        phrase = next(each for each in held.draft.phrases if held.proposal.evidence[0] in each.words)
        column = Condition(phrase.above("column")[0].text, "case")
        held.change(condition=all_of(filter(None, [held.rule.condition, column])))


def _mark_default(group: list[_Held]) -> None:
    """A plain limit beside a different one for some case holds only in the other cases."""
    special = [held.rule for held in group if held.rule.condition and not held.rule.condition.otherwise]
    highest = max(special, key=lambda rule: rule.value or 0, default=None)
    for held in group:
        if highest and highest.condition and held.rule.condition is None and held.rule.value != highest.value:
            held.change(condition=Condition("in other cases", highest.condition.about, otherwise=True))


def _conflict(group: list[_Held]) -> list[str]:
    plain = [held for held in group if not (held.rule.condition or held.rule.start or held.rule.end)]
    if not plain or (
        plain[0].rule.kind in ("receipt", "deadline") and len({held.proposal.pattern for held in plain}) > 1
    ):
        return []
    generous = max(plain, key=lambda held: held.rule.value or 0)
    best = generous.rule
    stricter = [
        held
        for held in plain
        if held.rule.value != best.value and len({held.rule.currency, best.currency} - {None, "$"}) < 2
    ]
    if not stricter or (best.kind == "receipt" and generous.draft.passage.form == "row"):
        return []
    what = " ".join(filter(None, (best.subject if best.kind != "mileage" else "", _NAMES[best.kind])))
    return [
        f"The policy gives two figures for the {what}: {stricter[0].rule.value} on line {stricter[0].line} "
        f"and {best.value} on line {generous.line}. The more generous is enforced."
    ]


def _add_exceptions(drafts: list[Draft]) -> None:
    """What one clause excludes and another allows or caps is excluded only in some cases."""
    for before, draft in pairwise(drafts):
        is_proviso = draft.words.find("^DET|ONLY|PLAIN* exception|exceptions AUX") and not draft.words.has(
            "NOT"
        )
        for held in _held([before], "prohibited") if is_proviso and draft.passage.follows else ():
            held.change(condition=held.rule.condition or Condition(draft.passage.text, "exception"))
    caps = [
        cap
        for cap in islice(_held(drafts, "cap"), _MOST_COMPARED)
        if cap.rule.subject and not cap.proposal.doubts
    ]
    for held in islice(_held(drafts, "prohibited"), 2 * _MOST_COMPARED):
        excluded = held.rule.subject or ""
        same = next((cap for cap in caps if _meaning(cap.rule.subject) == _meaning(excluded)), None)
        if same and same.draft is held.draft:
            held.proposal.doubts.append("the same sentence gives it a cap")
        if same and not held.rule.condition and not held.rule.lifted_by_approval:
            held.change(condition=Condition(f"line {same.line} sets a limit for it", "exception"))
        held.change(
            exempt=tuple(
                dict.fromkeys(cap.rule.subject for cap in caps if narrower(cap.rule.subject or "", excluded))
            )
        )


def _exempt_from_approval(drafts: list[Draft]) -> None:
    """ "Flights are exempt" and "hotels need no approval" leave those out of the threshold just stated."""
    for index, draft in enumerate(drafts):
        spans = draft.phrases[0].spans if draft.phrases else NOTHING
        waiver = (
            spans.find("AUX exempt")
            or spans.find("AUX NOT MUST DET|PLAIN? APPROVAL")
            or spans.find("MUST no APPROVAL")
        )
        if not waiver or spans.has("MONEY ASIDE"):
            continue
        things = spans.before(waiver[0])
        names = [name for each in known(things) for name in each.names] + ["per diem"] * things.has(
            "PER_DIEM"
        )
        for held in _held(drafts[max(0, index - 4) : index], "approval") if names else ():
            held.change(exempt=(*held.rule.exempt, *names))
            draft.proposals = [each for each in draft.proposals if each.rule.kind != "cap"]
            draft.effect, draft.unread = f"it amends the approval on line {held.line}", ""


def _drop_passing_demands(drafts: list[Draft]) -> None:
    """ "Attach your receipts" asks for no more than the rule that is spelled out elsewhere."""
    general = [held for held in _held(drafts, "receipt") if held.rule.subject is None]
    threshold = next((held for held in general if held.rule.value and not held.proposal.doubts), None)
    passing = [held for held in general if held.proposal.manner == "passing"]
    for held in passing if threshold else ():
        held.drop("")
        held.draft.unread = f"it is enforced only above the threshold on line {threshold and threshold.line}"
    if not threshold and all(held.proposal.doubts for held in general):
        # Where nothing else speaks of receipts, the plain instruction is the rule.
        for held in [held for held in passing if held.proposal.doubts == [ONLY_A_STEP]][:1]:
            held.proposal.doubts.clear()


def _drop_restated_thresholds(drafts: list[Draft]) -> None:
    """ "Up to 500: no approval" adds nothing beside "over 500: a director" or "from 501"."""
    thresholds = [held for held in _held(drafts, "approval", "receipt") if held.rule.value]
    stated = {
        (held.rule.kind, round(held.rule.value or 0) + step): held
        for held in thresholds
        if held.proposal.manner != "waiver"
        for step in (-1, 0, 1)
    }
    for held in thresholds:
        demand = stated.get((held.rule.kind, round(held.rule.value or 0)))
        if held.proposal.manner != "waiver" or demand is None:
            continue
        if held.rule.kind == "approval" or held.draft.passage.form == "row":
            held.drop(f"it restates the threshold on line {demand.line}")
        else:  # worth quoting to the claimant; the demand settles the figure itself
            held.change(inclusive=demand.rule.inclusive)


def _drop_repeated_guesses(drafts: list[Draft]) -> None:
    """Nobody need be asked about a rule that another clause states for sure."""
    sure = {each.rule.kind: draft for draft in drafts for each in draft.proposals if not each.doubts}
    for held in list(_held(drafts, "meal_on_per_diem")):
        if held.proposal.doubts and held.rule.kind in sure:
            held.drop(f"line {sure[held.rule.kind].passage.lines[0].number} says the same")


def _drop_known_rates(drafts: list[Draft]) -> None:
    """ "At the IRS rate" needs no asking where another clause gives the figure."""
    given = {
        _meaning(held.rule.subject): held
        for held in _held(drafts, "cap", "mileage")
        if not held.rule.condition
    }
    for held in list(_held(drafts, "rate_elsewhere")):
        if figure := given.get(_meaning(held.rule.subject)):
            held.drop(f"line {figure.line} gives the figure")


def _class_of_places(words: Spans) -> str:
    found = words.find("CODED") or words.find("PLACE_CLASS")
    return found.text.lower().replace("-", " ")


def _define_places(drafts: list[Draft]) -> None:
    """Give a cap for "Tier 1" the cities that another clause puts in that tier."""
    defined = {
        _class_of_places(draft.words): draft
        for draft in drafts
        if draft.words.has("PLACE") and not draft.words.has("MONEY PERCENT")
    }
    defined.pop("", None)
    for held in _held(drafts, "cap", "uplift") if defined else ():
        condition = held.rule.condition
        name = next(
            (name for name in defined if condition and name in condition.text.lower().replace("-", " ")), ""
        )
        if condition and name and condition.about == "place" and not condition.otherwise:
            places = shown_by(defined[name].words.tagged("PLACE SUCH etc"))[0]
            values = tuple(dict.fromkeys(condition.values + places.values))
            held.change(condition=replace(condition, values=values, open_ended=places.open_ended))
            defined[name].effect = f"it names the places of the rule on line {held.line}"
