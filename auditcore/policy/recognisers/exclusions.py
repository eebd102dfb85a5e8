"""Things that are not paid for: said outright, or listed under words that say so."""

from collections.abc import Iterator

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, everyday, naming
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.recognisers.refusals import (
    BE,
    FORBIDS_DEEDS,
    FROM_A_LIMIT,
    IS_REFUSED,
    REFUSES,
    refusing_frame,
)
from auditcore.policy.recognisers.things import Thing, has_verb, things
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import is_private

# "No alcohol", "no fines will be paid"
_NO_THING = pattern(
    r"""(?:strictly\ |absolutely\ )?(?:no|neither)\ (?P<what>[^.]*?)
        (?:\ {be}?(?:be\ )?(?:{paid}|{permitted})(?P<rest>.*))?""",
    be=BE,
)
_LEAVES_OUT = pattern(
    r"""\b(?:exclud(?:es|ing|e)|excl\.?|not\ including|but\ not|except(?:\ for)?|does\ not\ include)
        \ (?P<what>[^();]*)"""
)
# "… is paid only when …"
_ONLY_IF = pattern(
    r"\ {be}?(?:only\ (?:be\ )?(?:{paid}|{permitted})|(?:be\ )?(?:{paid}|{permitted})\ only)\ (?P<when>.+)",
    be=BE,
)
# The things follow: "The following are not paid".
_POINTS_ON = pattern(r"\b(?:following|below|these|this|things|anything|what|examples?|items|list)\b|^\W*$")
_PRONOUN = pattern(r"(?:it|they|these|those|this|that|them|such\ \w+|these\ \w+)")
# Refusals that other checks carry out: duplicates, claims with no receipt, amounts over a limit.
_BUILT_IN = pattern(
    r"""{twice}|{receipt}|\b(?:above|over|exceed\w*|beyond|excess)\b.*{limit_word}
      | \b(?:excess|difference)\b(?!\ \w+ge)"""
)
# What a question asks about: "Can I claim …?", "Is … covered?"
_ASKS_FOR = pattern(
    r"""\b(?:claim(?:\ for)?|expense|reimburse|cover|pay(?:\ for)?|about)\ (?P<what>.+)
      | \b(?:is|are)\ (?P<it>.+)\ (?:{paid}|{permitted})"""
)
_MUST_I = pattern(r"(?:do|will|would|must|should)\ i\ (?:have\ to|need\ to|pay)\b")
_NO = pattern(
    r"""(?:(?:sorry|sadly|unfortunately),?\ )?
        (?:no|nope|never|n|not\ ever|(?:afraid|absolutely|definitely)\ not|(?:it|we|you)\ \w+\ ?not)
        (?:$|\b[,.!]?\ (?=sorry|never|unless|except|not\b|\(|(?:that|it)\b.*{unpaid}))"""
)
# After "Parking is paid, but": "fines are not", "not fines".
_IS_NOT = pattern(
    r"""(?P<what>.+)\ (?:is|are|will)\ not(?:\ be)?
      | (?:(?:also\ )?not|never|(?:nor|neither)\ (?:can|is|are|do\ we\ {pay}))\ (?:for\ )?(?P<it>.+)"""
)
# "Excluded items include …"
_LISTS = pattern(
    r"(?P<title>.{{0,60}}?)\ (?:includes?|are)(?:,?\ but\ (?:is\ |are\ )?not\ limited\ to,?)?:?\ (?P<what>.+)"
)
_LIST_FOLLOWS = pattern(r"(?::|\binclud\w+|\bare\b)\ (?P<what>.+)")
# The things come first: "Alcohol we do not pay for".
_WE_DO = pattern(
    r"(?:^|,?\ )(?:which\ |that\ )?(?:we|you|the\ \w+)\ (?:do|does|will|can|may)\ ?$|\ (?:is|are)\ $"
)
_MAIN_CLAUSE_END = pattern(
    r"""\(|\b(?:that|which|who|if|when|where|unless|except|even|because|as|(?<=s\ )you|you'd)\b
      | \ [–—-]\ """
)
# An item under "Do not:"
_BUYING = pattern(
    r"""^(?:(?:claim|submit|buy|book|rent|pay|order)(?:ing)?|(?:expens|charg|purchas)(?:e|ing))(?:\ for)?
        \ (?!claims?\b|reports?\b|fees?\b|charges?\b|of\b|tv\b|per\b)"""
)
_OPENING = pattern(r"(?:if|when|where|for|on|during|while|as|because|since)\b[^,]*,\ ")
# "Not paid in cash", "not paid until June": the thing itself is paid.
_MANNER = pattern(
    r"""\ ?(?:for\ |out\ )?(?:until|once|directly|up-?front|in\ advance|automatically|via|in\ cash
        |in\ (?:\w+\ ){{1,2}}currenc\w+|in\ full|the\ (?:full|whole|entire)
        |(?:by|with|using)\ (?:cash|che(?:ck|que)|paypal|wire|bank|(?:an?|your)\ personal))\b"""
)
_PAYING_WITH = pattern(
    r"\b(?:with|using)\ (?:an?|your)\ (?:own|personal)\ (?:credit\ )?card$|\b(?:directly|up-?front)$"
)
_REASON = pattern(r",?\ (?:because|since|as\ (?:we|it|they|these|this|you))\b.*")
_THEIR = pattern(r"(?:(?:{every}|of)\ )*(?:their|his|her)\b")
_UNAUTHORISED = pattern(r"(?:un|non-?)(?:authori[sz]ed|approved)\ ")
_CATCH_ALL = pattern(r",?\ (?:and|or)\ (?:any\ )?(?:other|anything)\b.*")
_LONGEST_SUBJECT = 8  # words
_ON_THE_BILL = pattern(
    r"""\ ?(?:shown\ |listed\ |that\ appears?\ )?\b(?:on|from|(?:added|charged)\ to)
        \ (?:an?|the|your|any)\ (?:\w+\ )?
        (?:receipt|bill|invoice|folio)s?"""
)
_LOOSE_REFUSAL = pattern(r"{negation}|{barring}|{unpaid}")
# A "not" that refuses nothing, or only in some case.
_ALLOWS_ANYWAY = pattern(
    r"""\b(?:not|no)\ (?:\w+\ ){{0,2}}(?:exceed|more|need|requir|includ|count|limit|object|mind|problem)
      | \b(?:if|when|whether|where)\b | {approval} | {limit_word} | \?$"""
)
# What follows only describes a thing: "cancel bookings that are not needed".
_RELATIVE = pattern(r"\b(?:which|that|who)$(?<!^that)")
# What a policy "does not cover" may be paid under another.
_BY_THIS_POLICY = pattern(r"\ ?(?:by|in|under)\ this\ {document}|this\ {document}")
_BRACKETED_EXCEPTION = pattern(r"\({exception}[^()]*\)(?=[,;]\ |\ (?:and|or)\ )")
_LIST_AS_SUBJECT = pattern(r"((?:[\w-]+(?:\ [\w-]+)?,\ )+[\w\ -]{{1,50}}?)\ are\ ")
_GRANTS = pattern(r"{granting}|\b(?:is|are)\ (?:fine|ok|okay|{permitted}|{paid})")
_CLAUSE_THEN_THING = pattern(r"(?P<clause>(?:[\w-]+\ ){{3,}})and\ (?P<what>[\w\ -]+)")
_MERE_TITLE = pattern(r"\S+\ (?:costs|expenses|items)")
_ARE = pattern(r"^(?:is|are|includes?):?\ ")


def read_exclusions(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    yield from _left_out(statement)
    refused, refuses = IS_REFUSED.search(text), REFUSES.search(text)
    if statement.frames and statement.frames[0].kind == "question" and _NO.match(text):
        yield from _answered_no(statement)
    elif refuses and (not refused or refuses.start() < refused.end()):
        lead = text[: refuses.start()]
        what = _ARE.sub("", text[refuses.end() :].strip(" :")).removeprefix("yourself")
        opening = found[0] if (found := _OPENING.match(lead)) else ""  # "If you stay on, we do not pay…"
        if what or not text.endswith(":"):
            is_loose = bool(_BY_THIS_POLICY.match(lead)) and "cover" in refuses[0]
            what = opening + what if what else _WE_DO.sub("", lead)
            beside = "on top of another payment" if "also" in refuses[0] else ""  # "cannot also claim fuel"
            yield from _exclude(what, beside, statement, known_only=is_loose, lead=lead)
    elif refused and not _RELATIVE.search(text[: refused.start()]):
        what, rest = text[: refused.start()], text[refused.end() :]
        if not what and _MERE_TITLE.fullmatch(text):
            return
        two = _CLAUSE_THEN_THING.fullmatch(what) if refused[0].startswith(" is ") else None
        if two and not naming.mentions(two["clause"]):
            what = two["what"]  # "is" takes one thing: "our sites run dry and alcohol is not paid"
        if _POINTS_ON.search(what) and (listing := _LIST_FOLLOWS.search(rest)):
            what, rest = listing["what"], ""
        # What is "not allowed" may be conduct rather than a purchase.
        is_loose = bool(refused["not_permitted"] or refused["forbidden"] or refused["unscoped"])
        is_loose |= bool(_BY_THIS_POLICY.match(rest)) and "covered" in refused[0]
        yield from _exclude(what, rest, statement, known_only=is_loose, lead=refused[0])
    else:
        yield from _without_refusal(statement)


def _left_out(statement: Statement) -> Iterator[Reading]:
    """ "Room charges (excluding minibar)": only what is never a business cost is taken as refused."""
    found = _LEAVES_OUT.search(statement.text)
    if not found or refusing_frame(statement) or cue("paperwork").search(statement.text[: found.start()]):
        return
    for thing in things(found["what"]):
        if thing and thing.topic and is_private(thing.topic) and not thing.qualifier:
            yield Found(Rule("prohibited", subject=thing.name), thing.written)


def _allowed_only(what: str, when: str) -> Iterator[Reading]:
    """ "Alcohol is paid only at client dinners" excludes it, with an exception."""
    for thing in things(what):
        if thing and thing.topic and is_private(thing.topic) and not cue("approval").search(when):
            condition = Condition(f"except {when}", "exception")
            yield Found(Rule("prohibited", subject=thing.name, condition=condition), thing.written)


def _answered_no(statement: Statement) -> Iterator[Reading]:
    """ "No" under "Can I claim …?", in a column headed "Reimbursable", or after "Alcohol:"."""
    if not statement.frames or cue("paperwork").search(statement.frames[0].text):
        return
    above, *others = statement.frames
    rest = _NO.sub("", statement.text, count=1)
    rest = circumstances.exception_in(rest) if cue("unpaid").search(rest) else rest
    if _MUST_I.match(above.text):
        return
    if above.kind == "question" and (asked := _ASKS_FOR.search(above.text.rstrip("?"))):
        yield from _exclude(asked["what"] or asked["it"], rest, statement)
    elif above.kind == "column" and others and cue("allowing").search(above.text):
        yield from _exclude(others[0].text, rest, statement)
    elif above.kind == "column" and others and statement.text.lower().startswith("never"):
        yield from _exclude(others[0].text, rest, statement, known_only=True)
    elif above.kind == "label":
        yield from _exclude(above.text, rest, statement, known_only=True)


def _listed(statement: Statement, frame: Frame) -> Iterator[Reading]:
    text = statement.text
    labels = [f for f in statement.frames[: statement.frames.index(frame)] if f.kind == "label"]
    is_prose = has_verb(_MAIN_CLAUSE_END.split(_without_opening(text))[0])
    if labels and not statement.earlier:
        column = statement.frames[0]
        is_remark = is_prose or (column.kind == "column" and "example" not in column.text.lower())
        text = labels[0].text if is_remark else f"{labels[0].text}: {text}"
    elif is_prose or (statement.earlier and not statement.listed and has_verb(statement.earlier[0])):
        yield from _private_things(statement)
        return
    lead = frame.text if frame.kind == "lead" else ""
    exception = circumstances.exception_in(
        statement.text if text != statement.text else ""
    ) or circumstances.exception_in(lead)
    is_deed = bool(FORBIDS_DEEDS.fullmatch(frame.text)) and not _BUYING.match(text)
    # Not everything under a refusing heading is on its list: a contact, a date, a greeting.
    is_loose = is_deed or (frame.kind != "lead" and (statement.after_list or not statement.listed))
    yield from _exclude(_BUYING.sub("", text), exception, statement, known_only=is_loose, lead=lead)


def _without_opening(text: str) -> str:
    return text[opening.end() :] if (opening := _OPENING.match(text)) else text


def _exclude(
    what: str, rest: str, statement: Statement, *, known_only: bool = False, lead: str = ""
) -> Iterator[Reading]:
    """Rules for the things in `what`; `rest` follows the refusal and may narrow it."""
    if FROM_A_LIMIT.match(rest) or (statement.text.endswith(":") and _POINTS_ON.search(what)):
        return
    if aside := _BRACKETED_EXCEPTION.search(what):
        # "Fines, wine (except at a party), spas": the exception is the wine's alone.
        *before, own = what[: aside.start()].rsplit(", ", 1)
        for part in (*before, own + aside[0], what[aside.end() + 1 :]):
            yield from _exclude(part, rest, statement, known_only=known_only, lead=lead)
        return
    what, rest = _ON_THE_BILL.sub("", what), _ON_THE_BILL.sub("", rest)
    if _BUILT_IN.search(f"{what} {rest}"):
        if not cue("receipt").search(f"{what} {rest}") or cue("twice").search(what):
            yield Understood(enforced=True)
        return
    if _MANNER.match(rest) or _MANNER.match(what) or _PAYING_WITH.search(what):
        yield Doubt("it is about how or when to pay, which a packet does not show")
        return
    what = _REASON.sub("", what)
    if (catch_all := _CATCH_ALL.search(what)) and not naming.mentions(catch_all[0]):
        what = what[: catch_all.start()]  # "…or other costs without a purpose" qualifies only itself
    what, exception, narrowing = _provisos(what, rest)
    if hedge := cue("hedge").search(f"{lead} {what}"):
        exception = exception or f"only {hedge[0].lower()}"
    if not what or _PRONOUN.fullmatch(what):
        what = _antecedent(statement)
    if _THEIR.match(what) and (who := cue("companion").search(" ".join(statement.earlier[:1]))):
        what = f"expenses for {who[0]}"  # "bring your partner, but their flights are on you"
    named = things(what)
    # A long list with a purchase in it is a list of purchases.
    known_only &= not (len(named) > 2 and any(thing and thing.is_purchase for thing in named))
    for thing in named:
        if thing is None or (known_only and not thing.is_purchase):
            yield Doubt("it refuses something that the audit cannot recognise in a claim")
        else:
            yield Found(_rule(thing, exception, narrowing, statement), thing.written)


def _antecedent(statement: Statement) -> str:
    """What "it" or a bare "not reimbursable" stands for."""
    opening = naming.first_phrase(statement.earlier[0])[0] if statement.earlier else ""
    if statement.earlier and (whole := _LIST_AS_SUBJECT.match(statement.earlier[0])):
        opening = whole[1] if naming.mentions(opening) else opening
    if naming.mentions(opening):
        return opening
    for frame in statement.frames[:2]:
        if frame.kind == "label" or (frame.kind == "lead" and len(frame.text.split()) <= 4):
            return frame.text
        if frame.kind == "question" and (asked := _ASKS_FOR.search(frame.text.rstrip("?"))):
            return asked["what"] or asked["it"]
    if statement.earlier:
        return opening
    return statement.frames[0].text if statement.frames and statement.frames[0].kind == "heading" else ""


def _rule(thing: Thing, exception: str, narrowing: str, statement: Statement) -> Rule:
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


def _without_refusal(statement: Statement) -> Iterator[Reading]:
    """Exclusions that lean on a question, a lead-in or the words before them."""
    text = statement.text
    is_other_rule = cue("paperwork").search(text) or cue("limit_word").search(text)
    after_payment = statement.earlier and _GRANTS.search(statement.earlier[0])
    if (listing := _LISTS.match(text)) and cue("refusing_title").search(listing["title"]):
        yield from _exclude(listing["what"], "", statement)
    elif _NO.match(text):
        yield from _answered_no(statement)
    elif after_payment and not is_other_rule and (short := _IS_NOT.fullmatch(text)):
        is_echo = short["what"] or text.lower().startswith(("nor ", "neither "))
        yield from _exclude(short["what"] or short["it"], "", statement, known_only=not is_echo)
    elif not is_other_rule and (bare := _NO_THING.fullmatch(text)) and not has_verb(bare["what"]):
        yield from _exclude(bare["what"], bare["rest"] or "", statement, known_only=bare["rest"] is None)
    elif "only" in text.lower() and (only := _ONLY_IF.search(text)) and not any(figures(text)):
        yield from _allowed_only(text[: only.start()], only["when"])
    elif frame := refusing_frame(statement):
        yield from _listed(statement, frame)
    else:
        yield from _private_things(statement)


def _provisos(what: str, rest: str) -> tuple[str, str, str]:
    """The things alone, the exception to their exclusion, and the words that narrow it."""
    exception = circumstances.exception_in(what) or circumstances.exception_in(rest)
    what, rest = what.replace(exception, "").strip(" ,("), rest.replace(exception, "").strip(" ,()")
    narrowing = "" if rest.startswith(("-", "–", "—", ":")) else rest
    if opening := _OPENING.match(what):
        what = what[opening.end() :]
        if opening[0].lower().startswith("if ") or circumstances.conditions_in(opening[0]):
            narrowing = opening[0].strip(" ,")
    return what, exception, narrowing


def _private_things(statement: Statement) -> Iterator[Reading]:
    """However it is worded, a "no" about money beside alcohol, fines and the like refuses them."""
    text = statement.text
    found = [mention for mention in naming.mentions(text) if is_private(mention.topic)]
    if not found or any(figures(text)):
        return
    exception = circumstances.exception_in(text[found[0].end :])
    main = text.replace(exception, "")
    is_refused = (
        _LOOSE_REFUSAL.search(main) and cue("money_word").search(main) and not _ALLOWS_ANYWAY.search(main)
    )
    # A list of them under a heading with a "not" in it.
    is_listed = not has_verb(main) and refusing_frame(statement, loosely=True)
    if is_listed and main.count(",") >= len(found):
        yield Doubt("it may refuse more than the audit recognises")
    for mention in found if is_refused or is_listed else ():
        if mention.end <= len(main) and not cue("qualifying").search(text[: mention.start][-20:]):
            thing = Thing(mention.name, mention.topic, "", mention.name)
            yield Found(_rule(thing, exception, "", statement), text[mention.start : mention.end])
