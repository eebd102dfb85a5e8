"""Reads each clause in the light of the others: amendments, restatements, defaults and conflicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from auditcore.model.rules import Condition, Rule
from auditcore.policy.clauses import Draft
from auditcore.policy.recognisers.circumstances import all_of, class_of_places, is_best_case
from auditcore.policy.recognisers.readings import Amendment, Definition, Found
from auditcore.policy.recognisers.receipts import is_instruction
from auditcore.subjects import narrower
from auditcore.subjects.topics import parts

_LOOK_BACK = 12  # clauses within which "this limit" finds its cap
_MOST_WARNINGS = 20
_MOST_SUBJECTS = 200  # distinct subjects compared pair by pair; no real policy has more


class _Place(NamedTuple):
    """Where a rule is held."""

    draft: Draft
    position: int

    @property
    def found(self) -> Found:
        return self.draft.found[self.position]

    @property
    def rule(self) -> Rule:
        return self.found.rule

    @property
    def line(self) -> int:
        return self.draft.passage.line_of(self.found.anchor)

    def change(self, **fields: Any) -> None:
        self.draft.found[self.position] = self.found._replace(rule=replace(self.rule, **fields))


def _places(drafts: list[Draft], *kinds: str) -> Iterator[_Place]:
    for draft in drafts:
        yield from (_Place(draft, i) for i, found in enumerate(draft.found) if found.rule.kind in kinds)


def _meaning(subject: str | None) -> frozenset[Any]:
    """Equal for "hotel" and "lodging"."""
    return frozenset(part[:2] for part in parts(subject)) if subject else frozenset()


def reconcile(drafts: list[Draft]) -> tuple[str, ...]:
    """Adjust the drafts' rules in place; return a warning for each conflict."""
    _amend(drafts)
    _define_places(drafts)
    _add_exceptions(drafts)
    _drop_restated_thresholds(drafts)
    _drop_passing_demands(drafts)
    siblings: dict[tuple[Any, ...], list[_Place]] = defaultdict(list)
    for place in _places(drafts, "cap", "mileage", "tip", "receipt", "deadline"):
        rule = place.rule
        siblings[rule.kind, _meaning(rule.subject), rule.per].append(place)
    warnings = []
    for group in siblings.values():
        if group[0].rule.kind in ("cap", "mileage", "tip"):
            _name_columns(group)
            _mark_default(group)
        if group[0].rule.kind == "receipt":
            _align_receipts(group)
        warnings += _settle_conflict(group)
        if any(place.rule.condition for place in group):
            for place in group:  # alternatives go by one name, so that the audit weighs them together
                place.change(subject=group[0].rule.subject)
        _show_settings(group)
    return tuple(warnings[:_MOST_WARNINGS])


def _amend(drafts: list[Draft]) -> None:
    general: dict[Amendment, list[Draft]] = defaultdict(list)
    for index, draft in enumerate(drafts):
        for amendment in draft.amendments:
            if amendment.points_back:
                _apply(amendment, _just_stated(drafts[max(0, index - _LOOK_BACK) : index + 1]), [draft])
            else:
                general[amendment].append(draft)
    caps = list(_places(drafts, "cap"))
    for count, (amendment, sources) in enumerate(general.items()):
        named = [place for place in caps if _is_about(amendment, place.rule)] if count < _LOOK_BACK else []
        _apply(amendment, named, sources)


def _just_stated(recent: list[Draft]) -> list[_Place]:
    """The caps of the same sentence, else of the same paragraph, else of the same section."""
    start = max((i for i, draft in enumerate(recent) if not draft.passage.follows), default=0)
    section = max(
        (i for i, d in enumerate(recent) if d.passage.form == "heading" and not d.passage.cells), default=0
    )
    spans = (recent[-1:], recent[start:], recent[section:])
    return next(filter(None, (list(_places(span, "cap")) for span in spans)), [])


def _is_about(amendment: Amendment, cap: Rule) -> bool:
    if not amendment.subjects:
        return True
    return cap.subject is not None and any(
        _meaning(subject) == _meaning(cap.subject) or narrower(cap.subject, subject)
        for subject in amendment.subjects
    )


def _apply(amendment: Amendment, caps: list[_Place], sources: list[Draft]) -> None:
    for place in caps:
        place.change(**{amendment.change: True})
    for draft in sources:
        draft.built_in |= bool(caps)
        if not caps:
            draft.doubt = draft.doubt or "it speaks of a limit that was not found"


def _where(place: _Place) -> object:
    """Equal for the rules of one sentence, list or table."""
    passage = place.draft.passage
    return passage if passage.form == "sentence" else passage.frames


def _name_columns(group: list[_Place]) -> None:
    """Figures for one thing in one row differ by their columns, whatever those are called."""
    rows: dict[tuple[int, Condition | None], list[_Place]] = defaultdict(list)
    for place in group:
        if place.found.column:
            rows[id(place.draft), place.rule.condition].append(place)
    for (_, shared), row in rows.items():
        if len({place.found.column for place in row}) < 2:
            continue
        by_currency = len({place.rule.currency for place in row}) == len(row)  # each holds for its own claims
        for place in row:
            case = Condition(place.found.column, "case", otherwise=by_currency)
            place.change(condition=all_of([case, shared] if shared and shared.about != "case" else [case]))


def _mark_default(group: list[_Place]) -> None:
    """A plain limit beside a different one for some case holds only in the other cases."""
    special = [p.rule for p in group if p.rule.condition and not p.rule.condition.otherwise]
    highest = max(special, key=lambda rule: rule.value or 0, default=None)
    if highest is None or highest.condition is None:
        # Beside "elsewhere", a limit is for some place that the reader could not name.
        elsewhere = {_where(p) for p in group if p.rule.condition and p.rule.condition.about == "place"}
        for place in group:
            if place.rule.condition is None and _where(place) in elsewhere:
                place.change(condition=Condition("in the place that the clause names", "place"))
        return
    for place in group:
        if place.rule.condition is None and place.rule.value != highest.value:
            place.change(condition=Condition("in other cases", highest.condition.about, otherwise=True))


def _show_settings(group: list[_Place]) -> None:
    """ "When travelling" and a lone "for remote staff" are shown, and hold unless a sibling rule does."""
    is_alone = len(group) == 1 and group[0].rule.kind in ("cap", "mileage")
    for place in group:
        condition = place.rule.condition
        if condition is None and place.found.setting:
            place.change(condition=Condition(place.found.setting, "case", otherwise=True))
        elif condition and is_alone and not condition.also and is_best_case(condition):
            place.change(condition=Condition(condition.text, "case", otherwise=True))


def _settle_conflict(group: list[_Place]) -> list[str]:
    """Where one rule has two figures, the more generous is enforced and the stricter only hints."""
    plain = [p for p in group if p.rule.condition is None and p.found.manner != "cut-off"]
    if not plain:
        return []
    generous = max(plain, key=lambda place: place.rule.value or 0)
    best, line = generous.rule, generous.line
    rivals = [place for place in plain if len({place.rule.currency, best.currency} - {None, "$"}) < 2]
    stricter = [place for place in rivals if place.rule.value != best.value]
    if not stricter:
        return []
    for place in stricter:
        place.change(condition=Condition(f"line {line} allows more", "case"))
        place.draft.doubt = f"line {line} gives another figure, and the more generous is enforced"
    is_listed = all(place.draft.passage.form in ("item", "row") for place in rivals)
    is_one_list = all(place.draft.passage.frames == generous.draft.passage.frames != () for place in stricter)
    if is_listed and is_one_list and best.kind != "receipt":
        # Side by side in one list, the figures are for cases that the reader could not name.
        generous.change(condition=Condition("in other cases", "case", otherwise=True))
    what = " ".join(filter(None, (best.subject if best.kind != "mileage" else "", _NAMES[best.kind])))
    return [
        f"The policy gives two figures for the {what}: {stricter[0].rule.value} on line {stricter[0].line} "
        f"and {best.value} on line {line}. The more generous is enforced."
    ]


_NAMES = {
    "cap": "cap",
    "mileage": "mileage rate",
    "tip": "tip limit",
    "receipt": "receipt threshold",
    "deadline": "deadline",
}


def _add_exceptions(drafts: list[Draft]) -> None:
    """What one clause excludes and another allows or caps is excluded only in some cases."""
    allowed: dict[str, str] = {}
    for before, draft in pairwise([*drafts[:1], *drafts]):
        for proviso in draft.provisos:
            allowed.update(dict.fromkeys(proviso.subjects, proviso.text))
            if not proviso.subjects and (draft.passage.follows or draft.passage.form == "item"):
                for place in _places([before, draft], "prohibited"):
                    place.change(condition=place.rule.condition or Condition(proviso.text, "exception"))
    for place in _places(drafts, "cap"):
        allowed.setdefault(place.rule.subject or "", f"line {place.line} sets a limit for it")
    others = list(islice(allowed.items(), _MOST_SUBJECTS))

    @cache
    def allowing(excluded: str) -> tuple[str, tuple[str, ...]]:
        same = (text for subject, text in others if _meaning(subject) == _meaning(excluded))
        return next(same, ""), tuple(
            subject for subject, _ in others if subject and narrower(subject, excluded)
        )

    for place in islice(_places(drafts, "prohibited"), 10 * _MOST_SUBJECTS):
        exception, exempt = allowing(place.rule.subject or "")
        if exception and not place.rule.condition and not place.rule.lifted_by_approval:
            place.change(condition=Condition(exception, "exception"))
        place.change(exempt=exempt)


def _drop_passing_demands(drafts: list[Draft]) -> None:
    """ "Attach your receipts" asks for no more than the threshold stated elsewhere."""
    general = [place for place in _places(drafts, "receipt") if place.rule.subject is None]
    threshold = next((p for p in general if p.rule.value and p.found.manner != "special"), None)
    if threshold is None:
        if any(place.found.manner == "plain" for place in general):
            _drop_instructions(drafts)
        return
    reason = f"it is enforced only above the threshold on line {threshold.line}"
    for draft in drafts:
        kept = [found for found in draft.found if found.manner != "passing" or found.rule.subject]
        if len(kept) < len(draft.found):
            draft.found, draft.doubt = kept, draft.doubt or reason


def _drop_instructions(drafts: list[Draft]) -> None:
    """ "Upload your receipts" is a step, not a second rule, where every claim needs one anyway."""
    for draft in drafts:
        kept = [found for found in draft.found if found.manner != "passing"]
        if len(kept) < len(draft.found) and is_instruction(draft.passage.text):
            draft.found, draft.built_in = kept, True


def _align_receipts(group: list[_Place]) -> None:
    demands = {
        place.rule.value or 0: place.rule for place in group if place.found.manner in ("plain", "passing")
    }
    lowest = min(demands, default=None)
    for place in group:
        value = place.rule.value or 0
        if place.found.manner == "waiver" and value in demands:
            # "Over 25" and "none under 25" leave 25 itself open: the demand settles it.
            place.change(inclusive=demands[value].inclusive)
        elif place.found.manner == "special" and lowest is not None and value > lowest:
            # A tax invoice above 100 waives no receipt below it.
            place.change(condition=Condition("for a special kind of receipt", "case"))
            place.draft.doubt = "the audit does not tell this kind of receipt from others"


def _drop_restated_thresholds(drafts: list[Draft]) -> None:
    """ "Up to 500: no approval" adds nothing beside "over 500: a director" or "from 501"."""
    stated = {
        (place.rule.kind, round(place.rule.value) + step)
        for place in _places(drafts, "approval", "receipt")
        if place.rule.value and place.found.manner != "waiver"
        for step in (-1, 0, 1)
    }
    for draft in drafts:
        # A sentence that waives receipts is worth quoting to the claimant; a table's lowest band is not.
        kinds = ("approval", "receipt") if draft.passage.form == "row" else ("approval",)
        kept = [
            found
            for found in draft.found
            if found.manner != "waiver"
            or found.rule.kind not in kinds
            or (found.rule.kind, round(found.rule.value or 0)) not in stated
        ]
        draft.built_in |= len(kept) < len(draft.found)
        draft.found = kept


def _define_places(drafts: list[Draft]) -> None:
    """Give a cap for "Tier 1" the cities that another clause puts in that tier."""
    defined: dict[str, list[tuple[Draft, Definition]]] = defaultdict(list)
    for draft in drafts:
        for definition in draft.definitions:
            defined[definition.name].append((draft, definition))
    for place in _places(drafts, "cap") if defined else ():
        condition = place.rule.condition
        if condition is None or condition.about != "place":
            continue
        for draft, definition in defined[class_of_places(condition.text)][:_LOOK_BACK]:
            values = tuple(dict.fromkeys(condition.values + definition.places))
            condition = replace(
                condition, values=values, open_ended=condition.open_ended or definition.open_ended
            )
            draft.built_in = True
        place.change(condition=condition)
