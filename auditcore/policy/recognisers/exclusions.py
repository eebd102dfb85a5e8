"""Finds what is not paid for: said outright, or listed under words that say so."""

from collections.abc import Iterator

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.antecedents import ASKS_FOR
from auditcore.policy.recognisers.excluded_things import OPENING, POINTS_ON, exclude, exclusion
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.recognisers.refusals import (
    BE,
    FORBIDS_DEEDS,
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
_AND_NO = pattern(r",\ (?:and\ )?no\ ")
_LEAVES_OUT = pattern(
    r"""\b(?:exclud(?:es|ing|e)|excl\.?|not\ including|but\ not|except(?:\ for)?|does\ not\ include)
        \ (?P<what>[^();]*)"""
)
# "… is paid only when …"
_ONLY_IF = pattern(
    r"\ {be}?(?:only\ (?:be\ )?(?:{paid}|{permitted})|(?:be\ )?(?:{paid}|{permitted})\ only)\ (?P<when>.+)",
    be=BE,
)
_MUST_I = pattern(r"(?:do|will|would|must|should)\ i\ (?:have\ to|need\ to|pay)\b")
_NO_WITH_ADVICE = pattern(r"no,\ (?!.*\b(?:only|if|unless|except|but|limit|max\w*)\b)")
_NO = pattern(
    r"""(?:(?:sorry|sadly|unfortunately),?\ )?
        (?:no|nope|never|n|nothing|nil|not\ ever|(?:afraid|absolutely|definitely)\ not
          |(?:it|we|you|they)\ \w+\ ?not)
        (?:$|\b[,.!]?\ (?=sorry|never|unless|except|not\b|\(|.*\byourself$|(?:that|it)\b.*{unpaid}))"""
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
    r"(?:^|,?\ )(?:which\ |that\ )?(?:(?:we|you|I|the\ \w+)\ (?:\w+ly\ |likewise\ )?"
    r"(?:do|does|will|can|may|are|am)|I'm|company)\ ?$|\ (?:is|are)\ $"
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
_LOOSE_REFUSAL = pattern(r"{negation}|{barring}|{unpaid}")
# A "not" that refuses nothing, or only in some case.
_ALLOWS_ANYWAY = pattern(
    r"""\b(?:not|no)\ (?:\w+\ ){{0,2}}(?:exceed|more|need|requir|includ|count|limit|object|mind|problem)
      | \b(?:if|when|whether|where)\b | {approval} | {limit_word} | \?$"""
)
# "If you get a fine, …" narrows nothing.
_IF_INCURRED = pattern(
    r"^(?:if|when|where|whoever)\ (?:you\ (?:get|receive|incur|pick\ up)|an?\ \w+\ includes)\b"
)
# What follows only describes a thing: "cancel bookings that are not needed".
_RELATIVE = pattern(r"\b(?:which|that|who)$(?<!^that)")
# What a policy "does not cover" may be paid under another.
_BY_THIS_POLICY = pattern(
    r"\ ?(?:by|in|under)\ this\ {document}|this\ (?:{document}|section|page|document)", clues="this "
)
_GRANTS = pattern(r"{granting}|\b(?:is|are)\ (?:fine|ok|okay|{permitted}|{paid})")
_CLAUSE_THEN_THING = pattern(r"(?P<clause>(?:[\w-]+\ ){{3,}})and\ (?P<what>[\w\ -]+)")
_MERE_TITLE = pattern(r"\S+\ (?:costs|expenses|items)")
_ANY_OBJECT = pattern(r"\b(?:submit|charge|allow|permit)$")  # these take forms and deeds as well
_BY_ANOTHER = pattern(
    r"(?:(?:the|our|your)\ )?(?:\w+\ )?{outsider}\ (?:do|does|will|cannot|may)\b|we\ \w+\ not\ charge\b",
    clues=" do| will| cannot| may|charge",
)
_ASKS_IF_PAID = pattern(r"{allowing}|{paid}|\bclaim\b")
# After a refusal: "Nor are souvenirs", "The same goes for haircuts".
_LIKEWISE = pattern(
    r"(?:(?:nor|neither|so)\ (?:is|are|do|does|can|may|will)|(?:the\ )?same\ (?:goes\ for|applies\ to))\ "
    r"(?P<what>.+)"
)
_AS_ARE = pattern(
    r",?\ ?(?:as|and\ (?:so|nor|neither))\ (?:is|are|do|does)\ (?P<what>.+)", clues="as |so |nor |neither "
)
# The things come last: "Staff are not reimbursed for…", "Are not paid expenses with…"
_NOBODY = pattern(r"|there|it|you|(?:the\ |an?\ )?{claimant}")
_THINGS_FOLLOW = pattern(
    r"(?::|\ for(?!\ (?:(?:their|your)\ time|(?:\w+\ )?{repayment}))|\ (?:expenses|costs)\ (?:with|of|for))\ "
    r"(?P<what>.+)"
)
_ARE = pattern(r"^(?:is|are|includes?):?\ ")


def read_exclusions(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    yield from _left_out(statement)
    refused, refuses = IS_REFUSED.search(text), REFUSES.search(text)
    if statement.frames and statement.frames[0].kind == "question" and _NO.match(text):
        yield from _answered_no(statement)
    elif (asked := _refused_with_advice(statement)) and not (refused or refuses):
        yield from exclude(asked, "", statement, known_only=True)
    elif refuses and _BY_ANOTHER.match(text):
        yield Doubt("it may not be about what the company pays")
    elif refuses and (not refused or refuses.start() < refused.end()):
        lead = text[: refuses.start()]
        what = _ARE.sub("", text[refuses.end() :].strip(" :")).removeprefix("yourself")
        opening = found[0] if (found := OPENING.match(lead)) else ""  # "If you stay on, we do not pay…"
        if what or not text.endswith(":"):
            is_unscoped = _BY_THIS_POLICY.match(lead) and "cover" in refuses[0]
            is_loose = bool(is_unscoped or _ANY_OBJECT.search(refuses[0]))
            what = opening + what if what else _WE_DO.sub("", lead)
            beside = "on top of another payment" if "also" in refuses[0] else ""  # "cannot also claim fuel"
            yield from exclude(what, beside, statement, known_only=is_loose, lead=lead)
    elif refused and not _RELATIVE.search(text[: refused.start()]):
        what, rest = text[: refused.start()], text[refused.end() :]
        if _NOBODY.fullmatch(what) and (follows := _THINGS_FOLLOW.match(rest)):
            what, rest = follows["what"].replace(" or for ", " or ").replace(" or with ", " or "), ""
        elif also := _AS_ARE.match(rest):
            what, rest = f"{what}, {also['what']}", ""
        if not what and _MERE_TITLE.fullmatch(text):
            return
        two = _CLAUSE_THEN_THING.fullmatch(what) if refused[0].startswith(" is ") else None
        if two and not naming.mentions(two["clause"]):
            what = two["what"]  # "is" takes one thing: "our sites run dry and alcohol is not paid"
        if POINTS_ON.search(what) and (listing := _LIST_FOLLOWS.search(rest)):
            what, rest = listing["what"], ""
        # What is "not allowed" may be conduct rather than a purchase.
        is_loose = bool(refused["not_permitted"] or refused["forbidden"] or refused["unscoped"])
        is_loose |= bool(_BY_THIS_POLICY.match(rest)) and "covered" in refused[0]
        yield from exclude(what, rest, statement, known_only=is_loose, lead=refused[0])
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
    if above.kind == "question" and (asked := ASKS_FOR.search(above.text.rstrip("?"))):
        yield from exclude(asked["what"] or asked["it"], rest, statement)
    elif above.kind == "question" and len(above.text.split()) <= 3:
        yield from exclude(above.text, rest, statement, known_only=True)
    elif above.kind == "column" and others and _ASKS_IF_PAID.search(above.text):
        yield from exclude(others[0].text, rest, statement)
    elif above.kind == "column" and others and statement.text.lower().startswith(("never", "nothing", "nil")):
        yield from exclude(others[0].text, rest, statement, known_only=True)
    elif above.kind == "label":
        yield from exclude(above.text, rest, statement, known_only=True)


def _refused_with_advice(statement: Statement) -> str:
    """What was asked for, where the answer is "No, use the stipend instead"."""
    question = statement.frames[0] if statement.frames else None
    if not question or question.kind != "question" or not _NO_WITH_ADVICE.match(statement.text):
        return ""
    asked = None if _MUST_I.match(question.text) else ASKS_FOR.search(question.text.rstrip("?"))
    return asked["what"] or asked["it"] if asked else ""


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
    yield from exclude(_BUYING.sub("", text), exception, statement, known_only=is_loose, lead=lead)


def _without_opening(text: str) -> str:
    return text[opening.end() :] if (opening := OPENING.match(text)) else text


def _without_refusal(statement: Statement) -> Iterator[Reading]:
    """Exclusions that lean on a question, a lead-in or the words before them."""
    text = statement.text
    is_other_rule = cue("paperwork").search(text) or cue("limit_word").search(text)
    after_payment = statement.earlier and _GRANTS.search(statement.earlier[0])
    if (listing := _LISTS.match(text)) and cue("refusing_title").search(listing["title"]):
        yield from exclude(listing["what"], "", statement)
    elif _NO.match(text):
        yield from _answered_no(statement)
    elif (also := _LIKEWISE.fullmatch(text)) and _follows_refusal(statement):
        yield from exclude(also["what"], "", statement)
    elif after_payment and not is_other_rule and (short := _IS_NOT.fullmatch(text)):
        is_echo = short["what"] or text.lower().startswith(("nor ", "neither "))
        yield from exclude(short["what"] or short["it"], "", statement, known_only=not is_echo)
    elif (
        not is_other_rule
        and (bare := _NO_THING.fullmatch(_AND_NO.sub(", ", text)))
        and not has_verb(bare["what"])
    ):
        yield from exclude(bare["what"], bare["rest"] or "", statement, known_only=bare["rest"] is None)
    elif "only" in text.lower() and (only := _ONLY_IF.search(text)) and not any(figures(text)):
        yield from _allowed_only(text[: only.start()], only["when"])
    elif frame := refusing_frame(statement):
        yield from _listed(statement, frame)
    else:
        yield from _private_things(statement)


def _follows_refusal(statement: Statement) -> bool:
    before = statement.earlier[0] if statement.earlier else ""
    return bool(IS_REFUSED.search(before) or REFUSES.search(before)) and not any(figures(before))


def _private_things(statement: Statement) -> Iterator[Reading]:
    """However it is worded, a "no" about money beside alcohol, fines and the like refuses them."""
    text = statement.text
    found = [mention for mention in naming.mentions(text) if is_private(mention.topic)]
    if not found or any(figures(text)):
        return
    exception = circumstances.exception_in(text[found[0].end :])
    main = text.replace(exception, "")
    is_about_money = cue("money_word").search(main) or cue("paid").search(main)
    refusal = (_LOOSE_REFUSAL.search(main) and is_about_money) or cue("disowning").search(main)
    is_refused = refusal and not _ALLOWS_ANYWAY.search(_IF_INCURRED.sub("", main))
    # A list of them under a heading with a "not" in it.
    is_listed = not has_verb(main) and refusing_frame(statement, loosely=True)
    if is_listed and main.count(",") >= len(found):
        yield Doubt("it may refuse more than the audit recognises")
    for mention in found if is_refused or is_listed else ():
        if mention.end <= len(main) and not cue("qualifying").search(text[: mention.start][-20:]):
            thing = Thing(mention.name, mention.topic, "", mention.name)
            yield Found(exclusion(thing, exception, "", statement), text[mention.start : mention.end])
