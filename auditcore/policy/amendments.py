"""Clauses that state no rule of their own, and change the rules of others."""

from dataclasses import replace
from itertools import islice, pairwise

from auditcore.model.rules import Condition
from auditcore.policy.clauses import Held, OpenClause, held_in
from auditcore.subjects import includes
from auditcore.text import fold
from auditcore.wording import NOTHING, Spans, all_of, condition_of, known, left_out, shown_by

MOST_COMPARED = 200  # rules compared pair by pair; no real policy has more
_LOOK_BACK = 12  # clauses within which "this limit" finds its cap
_AFTER_EXEMPT = (
    "AUX exempt|exempted|excepted",
    "AUX? NOT MUST DET|PLAIN? APPROVAL",
    "MUST no APPROVAL",
    "AUX excluded from DET? IT|MUST|THRESHOLD|APPROVAL|rule",
    "AUX NOT|outside|outside_of !COMMA* this|that purpose|rule|MUST|THRESHOLD",
    "AUX DET ONLY|NUMBER|sole? exception|exceptions$",
)
_OUTSIDE_A_CAP = (
    "sit|sits|fall|falls|is|are outside|outside_of",
    "AUX NOT count|counted|included|subject_to|covered|part toward|towards|against|in|by|of?",
    "is|are separate|exempt|excluded from",
)
_THIS_RULE = "^this|that|the|it|PLAIN MUST|THRESHOLD|NUMBERED|LIMIT?"
_BEFORE_EXEMPT = (
    f"{_THIS_RULE} does_not_apply|excludes to?",
    f"{_THIS_RULE} AUX NOT cover|include|concern|affect|extend|hold|MUST to|for?",
    "^no APPROVAL AUX MUST for",
    "^the ONLY? exception|exceptions AUX",
    "^excepted|exempt|exempted AUX",
)


def amend(clauses: list[OpenClause]) -> None:
    caps = list(islice(held_in(clauses, "cap"), MOST_COMPARED))
    for index, clause in enumerate(clauses):
        recent = clauses[max(0, index - _LOOK_BACK) : index + 1]
        _amend_caps(clause, recent, caps)
        _exempt_from_demand(clause, recent[-5:-1])
        _exempt_from_cap(clause, caps)
        for phrase in clause.phrases[1:]:
            _add_exception(clause, phrase.words)
    for before, clause in pairwise(clauses):
        if clause.passage.follows:
            _add_exception(before, clause.words)
            _add_case(before, clause.words)
            _take_period(before, clause)
            _take_period(clause, before)
    _define_places(clauses)


def _add_exception(refusing: OpenClause, words: Spans) -> None:
    """ "The one exception is a client dinner" narrows the exclusion just stated."""
    if words.has("NOT UNPAID FORBIDDEN"):
        return
    is_allowed = words.has("PAID PERMITTED fine") and words.has("BUT IF ONLY PREP") and not words.has("MONEY")
    allowed = [name for each in known(words)[:1] for name in each.names] if is_allowed else []
    for held in held_in([refusing], "prohibited"):
        if words.has("exception exceptions") or any(
            includes(held.rule.subject or "", name) for name in allowed
        ):
            held.change(condition=held.rule.condition or Condition(words.text, "exception"))


def _add_case(capping: OpenClause, words: Spans) -> None:
    """ "That is for conferences only" narrows the cap just stated."""
    is_narrowing = words.find("^this|that|it LIMIT|rate? AUX|applies|ONLY|available+ PREP|IF|applies_to")
    if is_narrowing and words.has("ONLY") and not words.has("MONEY TAX TIP"):
        for held in held_in([capping], "cap"):
            cases = condition_of(words.after(is_narrowing[-2]), [held.rule.subject])
            held.change(condition=all_of(filter(None, [held.rule.condition, *cases])))


def _take_period(capping: OpenClause, neighbour: OpenClause) -> None:
    """ "You have $1,500 for learning. It is an annual budget." """
    words = neighbour.words
    periods = [span.value for span in words.tagged("PERIOD") if span.value in ("month", "quarter", "year")]
    if not periods or words.has("MONEY") or not words.has("LIMIT IT") or capping.words.has("PERIOD"):
        return
    for held in held_in([capping], "cap"):
        if held.rule.per == "claim":
            held.change(per=periods[0])
            held.proposal.doubts.append("its period comes from the sentence beside it")


def _change_in(clause: OpenClause) -> dict[str, bool]:
    """What "higher rates need approval" and "these limits exclude tax" change in a cap."""
    words = clause.words
    if words.find("the|this|that MONEY") and not clause.proposals:  # "Tax does not count towards the $170."
        return left_out(words)
    if words.has("MONEY PERCENT"):
        is_added = (
            len(clause.phrases) > 1 and not clause.passage.cells and not clause.phrases[-1].words.has("MONEY")
        )
        words = clause.phrases[-1].words if is_added else NOTHING
    is_beyond = words.find("OVER that|this", "APPROVAL more") or (
        words.has("OVER EXCESS more higher") and words.has("LIMIT rate rates amount amounts")
    )
    is_impossible = (
        words.has("LIMIT") and words.has("IF") and words.has("NOT")
    )  # "where nothing is within the limit"
    is_asked = words.without(words.find("^go_ahead")).has("APPROVAL APPROVED")
    if (is_beyond or is_impossible) and is_asked and not words.has("DAYS COUNT"):
        return {"lifted_by_approval": True}
    is_about_caps = words.has("LIMIT rate rates IT") or len(words) <= 6 or words.cut(0, 2).has("TAX")
    return left_out(words) if is_about_caps else {}


def _amend_caps(clause: OpenClause, recent: list[OpenClause], caps: list[Held]) -> None:
    change = _change_in(clause)
    about = _caps_meant(clause.words, recent, caps) if change else []
    for cap in about:
        cap.change(**change)
    if about:
        clause.proposals = [
            each
            for each in clause.proposals
            if each.rule.value or each.rule.kind not in ("approval", "prohibited")
        ]
        lines = ", ".join(dict.fromkeys(str(cap.line) for cap in about[:_LOOK_BACK]))
        clause.effect, clause.unread = f"it amends the cap on line {lines}", ""


def _caps_meant(words: Spans, recent: list[OpenClause], caps: list[Held]) -> list[Held]:
    """Those of the things that it names, else of its paragraph, else of its section, else all."""
    names = [name for each in known(words.untagged("TAX TIP")) if not each.is_travel for name in each.names]
    if names:
        return [cap for cap in caps if any(includes(name, cap.rule.subject or "") for name in names)]
    if words.has("EVERY policy") and words.has("limits caps"):
        return caps
    paragraph = max((at for at, each in enumerate(recent) if not each.passage.follows), default=0)
    section = max(
        (at for at, each in enumerate(recent) if each.passage.form == "heading" and not each.passage.cells),
        default=0,
    )
    near = [*held_in(recent[paragraph:], "cap")] or [*held_in(recent[section:], "cap")]
    return near or (caps if words.has("LIMIT") else [])


def _exempted(spans: Spans) -> Spans:
    """The words that name what a demand leaves out."""
    spans = spans.untagged("REMARK")
    if spans.has("MONEY PROVISO EXCEPTION"):
        return NOTHING
    if waiver := spans.find(*_AFTER_EXEMPT):
        return spans.before(waiver[0])
    waiver = spans.find(*_BEFORE_EXEMPT)
    return spans.after(waiver[-1]) if waiver else NOTHING


def _names_in(words: Spans) -> list[str]:
    exempt = [] if words.has("ASIDE") else known(words)
    names = [name for each in exempt for name in (["mileage"] if each.topics == ["mileage"] else each.names)]
    return [*dict.fromkeys(names), *["per diem"] * words.has("PER_DIEM")]


def _exempt_from_demand(clause: OpenClause, before: list[OpenClause]) -> None:
    """ "Flights are exempt" and "hotels need no approval" leave those out of the demand just stated."""
    expenses = next(filter(None, (_exempted(phrase.spans) for phrase in clause.phrases)), NOTHING)
    if not expenses:
        return
    names = _names_in(expenses)
    if own := list(held_in([clause], "approval", "receipt")) if len(clause.phrases) > 1 else []:
        demands = own
    elif clause.words.has("APPROVAL RECEIPT"):
        demands = list(held_in(before, "approval" if clause.words.has("APPROVAL") else "receipt"))
    else:
        nearest = next((each for each in reversed(before) if each.proposals), clause)
        demands = list(held_in([nearest], "approval", "receipt"))
    for held in demands:
        if names:
            held.change(exempt=(*held.rule.exempt, *names))
        elif (own or clause.passage.follows) and expenses.has("WORD") and not held.rule.condition:
            held.change(condition=Condition(f"except {expenses.opened().text}", "exception"))
        else:
            continue
        clause.proposals = [each for each in clause.proposals if each.rule.kind not in ("cap", "prohibited")]
        clause.effect, clause.unread = f"it amends the {held.rule.kind} on line {held.line}", ""


def _exempt_from_cap(clause: OpenClause, caps: list[Held]) -> None:
    """ "Catering does not count towards the daily meal limit" leaves it out of that cap."""
    words = clause.words
    apart = NOTHING if words.has("MONEY PERCENT") or clause.proposals else words.find(*_OUTSIDE_A_CAP)
    if not apart or not words.after(apart[-1]).has("LIMIT"):
        return
    spared = [name for each in known(words.before(apart[0]).untagged("TAX TIP")) for name in each.names]
    limit = words.after(apart[-1])
    wide = [name for each in known(limit) for name in each.names]
    periods = [span.value for span in limit.tagged("PERIOD")]
    for cap in caps if spared else ():
        subject = cap.rule.subject or ""
        is_meant = any(includes(name, subject) for name in wide) if wide else cap.rule.per in periods
        if is_meant and not any(includes(name, subject) for name in spared) and not cap.rule.per_person:
            cap.change(exempt=(*cap.rule.exempt, *spared))
            clause.effect, clause.unread = f"it amends the cap on line {cap.line}", ""


def _define_places(clauses: list[OpenClause]) -> None:
    """Give a cap for "Tier 1" the cities that another clause puts in that tier."""
    naming = (
        clause for clause in clauses if clause.words.has("PLACE") and not clause.words.has("MONEY PERCENT")
    )
    defined = {
        fold(clause.words.find("CODED", "PLACE_CLASS").text): clause
        for clause in islice(naming, MOST_COMPARED)
    }
    for held in held_in(clauses, "cap", "uplift"):
        condition = held.rule.condition
        if condition is None or condition.about != "place" or condition.otherwise:
            continue
        if clause := next(
            (clause for name, clause in defined.items() if name and name in fold(condition.text)), None
        ):
            places = shown_by(clause.words.tagged("PLACE SUCH etc"))[0]
            values = tuple(dict.fromkeys(condition.values + places.values))
            held.change(condition=replace(condition, values=values, open_ended=places.open_ended))
            clause.effect = f"it names the places of the rule on line {held.line}"
