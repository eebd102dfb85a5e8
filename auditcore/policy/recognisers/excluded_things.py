"""The words that a refusal is about, as one rule for each thing with what narrows it."""

from collections.abc import Iterator

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import circumstances, everyday, naming
from auditcore.policy.recognisers.antecedents import PRONOUN, antecedent, without_first_clause
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.refusals import FROM_A_LIMIT
from auditcore.policy.recognisers.things import Thing, things
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

# The things follow: "The following are not paid".
POINTS_ON = pattern(r"\b(?:following|below|these|this|things|anything|what|examples?|items|list)\b|^\W*$")
# Refusals that other checks carry out: duplicates, claims with no receipt, amounts over a limit.
_BUILT_IN = pattern(
    r"""{twice}|{receipt}|\b(?:above|over|exceed\w*|beyond|excess)\b.*{limit_word}
      | \b(?:excess|difference|surplus|stale\ claims?|(?:rest|remainder)(?!\ of))\b(?!\ \w+ge)"""
)
OPENING = pattern(r"(?:if|when|where|for|on|during|while|as|because|since)\b[^,]*,\ ")
# "Not paid in cash", "not paid until June": the thing itself is paid.
_MANNER = pattern(
    r"""\ ?(?:for\ |out\ )?(?:until|once|directly|up-?front|in\ advance|automatically|via|in\ cash
        |in\ (?:\w+\ ){{1,2}}currenc\w+|in\ full|the\ (?:full|whole|entire)
        |(?:by|with|using)\ (?:cash|che(?:ck|que)|paypal|wire|bank|(?:an?|your)\ personal))\b"""
)
_PAYING_WITH = pattern(
    r"\b(?:with|using)\ (?:an?|your)\ (?:own|personal)\ (?:credit\ )?card$|\b(?:directly|up-?front)$"
)
_REASON = pattern(r",?\ (?:because|since|as\ (?:we|it|they|these|this|you|\w+\ (?:would|is|does)))\b.*")
_THEIR = pattern(r"(?:(?:{every}|of)\ )*(?:their|his|her)\b")
_UNAUTHORISED = pattern(r"(?:un|non-?)(?:authori[sz]ed|approved)\ ")
_CATCH_ALL = pattern(r",?\ (?:and|or)\ (?:any\ )?(?:other|anything)\b.*")
_LONGEST_SUBJECT = 8  # words
_ON_THE_BILL = pattern(
    r"""\ ?(?:shown\ |listed\ |that\ appears?\ )?\b(?:on|from|(?:added|charged)\ to)
        \ (?:(?:an?|the|your|any)\ (?:\w+\ )?(?:receipt|bill|invoice|folio|claim)s?|expenses$)"""
)
_BRACKETED_EXCEPTION = pattern(r"\({exception}[^()]*\)(?=[,;]\ |\ (?:and|or)\ )", clues="(")
# What follows a refusal narrows it only by opening with one of these, and not with "in any case".
_NARROWS = pattern(
    r"""(?:{hedge}\ )?(?:if|when|where|while|whenever|for|on|in|at|during|with|between|within|outside|over
        |under|above
        |beyond|after|before|until|by|from|to|alone|separately|again|twice|more|further|alongside|together|additionally)\b"""
)
_WIDENS = pattern(
    r"""\w+\ (?:any|all|every|its\ entirety|whatever)\b(?!\ (?:trips?|stays?)\ \w)
      | (?:on|through|from|in)\ (?:the\ |an?\ |your\ )?(?:claim|expenses?|report|form)\b
      | for\ (?:an?\ )?{repayment} | (?:by|from(?=\ (?:the\ company|us)))\ (?!.*{purse})(?:\w+\ ){{0,2}}\w+$
      | by\ the\ {claimant}"""
)
_AND_PREDICATE = pattern(r",?\ (?:and|so|but)$")
_SUBJECT_OF = pattern(r"(?P<subject>.+?),?\ (?:{verb}|\w+\ (?:from|outside|beyond)\ (?:the|this|our))\b")
_PARENTHESIS = pattern(
    r",\ (?:although|though|however|obviously|sadly|which|like\ all)\b[^,]*,?|\ themselves$"
)


def exclude(
    what: str, rest: str, statement: Statement, *, known_only: bool = False, lead: str = ""
) -> Iterator[Reading]:
    """Rules for the things in `what`; `rest` follows the refusal and may narrow it."""
    if FROM_A_LIMIT.match(rest) or (statement.text.endswith(":") and POINTS_ON.search(what)):
        return
    if aside := _BRACKETED_EXCEPTION.search(what):
        # "Fines, wine (except at a party), spas": the exception is the wine's alone.
        *before, own = what[: aside.start()].rsplit(", ", 1)
        for part in (*before, own + aside[0], what[aside.end() + 1 :]):
            yield from exclude(part, rest, statement, known_only=known_only, lead=lead)
        return
    if _AND_PREDICATE.search(what) and (first := _SUBJECT_OF.match(what)):
        what = first["subject"]  # "Sunscreen is personal gear and is not paid"
    what, rest = _ON_THE_BILL.sub("", what), _ON_THE_BILL.sub("", rest)
    if _BUILT_IN.search(f"{what} {rest}"):
        if not cue("receipt").search(f"{what} {rest}") or cue("twice").search(what):
            yield Understood(enforced=True)
        return
    if _MANNER.match(rest) or _MANNER.match(what) or _PAYING_WITH.search(what):
        yield Doubt("it is about how or when to pay, which a packet does not show")
        return
    what = _PARENTHESIS.sub("", _REASON.sub("", what))
    if (catch_all := _CATCH_ALL.search(what)) and not naming.mentions(catch_all[0]):
        what = what[: catch_all.start()]  # "…or other costs without a purpose" qualifies only itself
    what, exception, narrowing = _provisos(what, rest)
    if hedge := cue("hedge").search(f"{lead} {what}"):
        exception = exception or f"only {hedge[0].lower()}"
    what, clause = without_first_clause(what)
    if not what or PRONOUN.fullmatch(what):
        what = antecedent(statement, f"{clause}, " if clause else lead)
    if _THEIR.match(what) and (who := cue("companion").search(" ".join(statement.earlier[:1]))):
        what = f"expenses for {who[0]}"  # "bring your partner, but their flights are on you"
    named = things(what)
    # A long list with a purchase in it is a list of purchases.
    known_only &= not (len(named) > 2 and any(thing and thing.is_purchase for thing in named))
    for thing in named:
        if thing is None or (known_only and not thing.is_purchase):
            yield Doubt("it refuses something that the audit cannot recognise in a claim")
        else:
            yield Found(exclusion(thing, exception, narrowing, statement), thing.written)


def exclusion(thing: Thing, exception: str, narrowing: str, statement: Statement) -> Rule:
    name, qualifier = thing.name, thing.qualifier
    if unauthorised := _UNAUTHORISED.match(name):
        name, exception = name[unauthorised.end() :], exception or "unless allowed beforehand"
    # A fine is one whatever it is for, and so is commuting.
    is_whole = naming.is_kind_of(name, "fine", "commuting")
    # "On the company card" changes nothing about alcohol, but much about hotels.
    idle = cue("stress" if thing.is_ordinary else "emphasis")
    qualifier = "" if is_whole or idle.match(qualifier) else qualifier
    narrowing = "" if idle.match(narrowing) else narrowing
    if qualifier and not (thing.topic and is_private(thing.topic)):
        # The claim must show the qualifier's words too, or every meal would be "a meal for a spouse".
        name = naming.tidy(" ".join(f"{name} {qualifier}".split()[:_LONGEST_SUBJECT]))
    if qualifier or narrowing:
        exception = exception or f"only {qualifier or narrowing}"
    if thing.is_ordinary and not exception and (case := everyday.narrowing(name, statement)):
        exception = f"only {case}"
    if circumstances.is_only_approval(exception):
        unless = Condition("unless approved", "exception")
        return Rule("prohibited", subject=name, condition=unless, lifted_by_approval=True)
    return Rule(
        "prohibited", subject=name, condition=Condition(exception, "exception") if exception else None
    )


def _provisos(what: str, rest: str) -> tuple[str, str, str]:
    """The things alone, the exception to their exclusion, and the words that narrow it."""
    exception = circumstances.exception_in(what) or circumstances.exception_in(rest)
    what, rest = what.replace(exception, "").strip(" ,("), rest.replace(exception, "").strip(" ,()")
    narrowing = rest if _NARROWS.match(rest) and not _WIDENS.match(rest) else ""
    if opening := OPENING.match(what):
        what = what[opening.end() :]
        if opening[0].lower().startswith("if ") or circumstances.conditions_in(opening[0]):
            narrowing = opening[0].strip(" ,")
    return what, exception, narrowing
