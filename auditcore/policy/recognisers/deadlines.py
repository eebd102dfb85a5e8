"""Deadlines for claims, apart from payment times, booking notice and retention periods."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import Span, figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.idle_amounts import is_illustration
from auditcore.policy.recognisers.readings import Doubt, Found, Reading, Understood
from auditcore.policy.wording import cue, pattern

# The words straight before a time limit; `_PAST` before a last day.
_WITHIN = pattern(
    r"""\b(?:within|inside|in|by|is|of|due|have|has|got|at\ most|up\ to|max|maximum|latest|before
            |(?:no|not)\ (?:later|more|older)\ than|less\ than|lapses?|expires?|closes?|ends|nlt
            |(?:you|staff)\ get|accepted\ for)
        \ (?:the\ (?:next\ |first\ )?|a\ (?:period|maximum)\ of\ )?$ | ^$ | (?:≤|<=?)\ ?$"""
)
_PAST = pattern(
    r"\b(?:after|older\ than|more\ than|later\ than|longer\ than|over|beyond|past|exceeding"
    r"|outside(?:\ of)?)\ (?:the\ )?$"
)
_REFUSED = pattern(
    r"""\b(?:will|shall|are|is|do|does|can|must|may)\ ?(?:not|never|no\ longer)\b|\bnot\ (?:be\ )?{paid}
      | ^no\ (?:reimbursements?|claims?)\b
      | {forbidden}|{unpaid}|\b(?:late|unpaid|out\ of\ time|forfeit\w*|void|expired?|held|lapses?|stale
        |time-barred)\b"""
)
_MAYBE = pattern(
    r"\b(?:may(?!\ not\ be\ (?:submitted|claimed|filed|made))|might|could|risk|discretion|taxable)\b"
)
_HANDING_IN = pattern(
    r"""{handing_in} | \bclaim(?:ed)?\ (?:it|them|within|your|expenses)\b
      | \b(?:get|hand|turn|put|scan|bring)\ .{{0,30}}\ in(?:to)?\b
      | \b(?:request|claim)\ is\ (?:made|lodged) | \b(?:must|please)\ (?:ask|apply|claim)\ (?=within)
      | \b(?:for|of)\ claiming\b | \bto\ submit\b
      | \breturn\ (?:your|the)\ (?:\w+\ )?(?:claim|form|expenses)|\bget\ (?:\w+\ ){{1,4}}to\b
      | ^(?:please\ )?expense\ (?!reports?|claims?)
      | \bto\ claim\b | \b(?:reimbursement|expense)\ requests?\b
      | \brequest\ (?:your\ |a\ )?(?:reimbursement|payment|refund)
      | \bbe\ (?:claimed|made|received|entered|reported|presented|requested|in|with)\b"""
)
# A clock that starts at submission or approval is the payer's.
_FROM_SUBMISSION = pattern(
    r"""\ (?:of|after|from|following)\ (?:the\ |its\ |your\ |their\ |final\ |manager\ )?
        (?:date\ of\ )?{from_submission}"""
)
_NOTICE = pattern(r"'?\ (?:in\ advance|before|prior|ahead|notice)")
_NAMED_LIMIT = pattern(
    r"""\ (?:submission|filing|claims?)\ (?:deadline|window|limit|period) | \ deadline
      | \ (?:time\ )?(?:limit|window)\ (?:on|for)\ (?:claim|submi|expens)"""
)
_TO_HAND_IN = pattern(
    r"(?:\ (?:from|after|of)\ [\w\ ]{{1,40}}?)?\ to\ (?:\w+\ and\ )?(?:{handing_in}|claim|get|hand|turn)"
    r"|\ (?:allowed\ )?for\ (?:submitting|claiming|filing)"
)
_FROM_SPENDING = pattern(
    r"\ (?:of|after|from|following)\ (?:(?:the|when|you|your|a|an|date|of|end|each|last|day|close)\ )*{spent}"
)
_LIMIT_FOR_CLAIMS = pattern(
    r"\b(?:time|limit|deadline|window)\ (?:\w+\ )?(?:for|to)\ (?:claim|submit|fil)\w*[^.;]{{0,20}}$"
)
_ALLOWED_FOR = pattern(
    r"\ (?:allowed|you\ have|is\ the\ (?:limit|deadline|most))(?:,[^,]{{1,30}},)?\ (?:for|to)\ "
    r"(?:claim|submit|fil|send)"
)
_MONEY_IS_SENT = pattern(
    r"(?:the\ |your\ )?(?:refunds?|payments?|money|reimbursements?)\ (?:is|are|will\ be)\ sent"
)
_AIM = pattern(r"\b(?:to\ be|to\ get|for|to)\ $")
_PAYER = pattern(
    r"""(?:(?:the|your|line)\ )*(?:{approver}|approvers?|approvals?|account(?:s|ing)|payroll)\b
      | we\ (?:will|aim|try|usually|normally)\b(?!\ (?:not|only|need))"""
)
_HANDED_IN = pattern(r"(?P<what>(?:[\w'-]+\ ){{1,4}})(?:(?:must|should|shall)\ be\ \w+ed|(?:is|are)\ due)\b")
_HAND_IN = pattern(r"(?:submit|send|file)\ (?:your|the|an?)\ (?P<what>(?:[\w'-]+\ ){{1,3}})within\b")
# "Claims sent within 3 days go first" rewards speed, and sets no last day.
_THOSE_SENT = pattern(r"(?:\w+\ ){{1,2}}(?<!be\ )(?<!are\ )(?:submitted|filed|sent|received)\ within\ $")
_REWARD = pattern(r"\b(?:next|same|priority|first|sooner|faster|earlier)\b")
_CLAIMS = pattern(r"\b(?:submissions?|claims?|expenses|reports?|requests?)\b")
_OLD = pattern(r"older\ than|\bold\b|\bdated\b|anything|^no\ reimbursement")
_OPENS_WITH_AFTER = pattern(r"(?:after|past|beyond)\ $")
_STATES_LIMIT = pattern(r"\b(?:have|has|got|is)\ $")
_OPEN_BRACKET = pattern(r"\([^)]{{12,}}$")  # an aside, longer than "(more than"
_CLAIM_WORDS = ("all_claims", "submitting", "receipt", "claim_paper")
_CARD = pattern(r"\b(?:corporate|company|purchasing)\ (?:credit\ )?card")


def read_deadlines(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    start = 0
    for span in figures(text).periods:
        yield from _deadline(span, text[start : span.start], statement)
        start = span.end


def _last_action(text: str) -> str | None:
    """Whose clock runs: the claimant's or the payer's, by the verb nearest the figure."""
    found = [(verb.end(), "claim") for verb in _HANDING_IN.finditer(text)]
    # "To be reimbursed, …" and "submit for payment" name the aim, not the action.
    # With a capital it names a form or a menu.
    verbs = (v.start() for v in cue("paying").finditer(text) if not (found and v[0].istitle() and v.start()))
    found += [(start, "pay") for start in verbs if not _AIM.search(text, max(0, start - 8), start)]
    return max(found)[1] if found else None


def _action(before: str, after: str, statement: Statement) -> str | None:
    if _FROM_SUBMISSION.match(after):
        return "pay"
    if _TO_HAND_IN.match(after) or _NAMED_LIMIT.match(after) or _ALLOWED_FOR.match(after):
        return "claim"
    if (_PAYER.match(before) and "approvals" in before) or _MONEY_IS_SENT.match(before):
        return "pay"
    if own := _last_action(before):
        return own
    labels = [frame.text for frame in statement.frames if frame.kind == "label"]
    if any(_PAYER.match(text) and not _HANDING_IN.search(text) for text in (before, *labels)):
        return "pay"
    opens_sentence = len(before.split()) < 2 and _HANDING_IN.search(after)
    is_plain = len(before.split()) <= 4 or any(cue(name).search(before) for name in _CLAIM_WORDS)
    if opens_sentence or (is_plain and _FROM_SPENDING.match(after)) or _CLAIMS.search(before):
        return "claim"
    if cue("verb").search(before) and not _STATES_LIMIT.search(before):
        return None
    # A row's name says whose clock it is; its column may say only "Deadline".
    for frame in sorted(statement.frames[:3], key=lambda frame: frame.kind != "label"):
        if frame.kind != "title" and (said := _last_action(frame.text)):
            return None if said == "pay" and frame.kind == "heading" else said
        if cue("deadline_title").search(frame.text):
            return "claim"
    return None


def _deadline(span: Span, before: str, statement: Statement) -> Iterator[Reading]:
    text = statement.text
    after = text[span.end :]
    if _is_other_clock(before, after) or span.value < 1 or span.value % 1:
        return
    if is_illustration(statement) or (span.value == 1 and before.endswith(" in ")):  # "5 claims in one day"
        return
    if cue("where_possible").search(before[-30:]) and len(figures(text).periods) > 1:
        return  # "ideally within a week, and within a month at most"
    is_within = _WITHIN.search(before) or _NAMED_LIMIT.match(after) or _is_called_a_limit(before, after)
    action = _action(before, after, statement) if is_within else None
    if action == "pay":
        yield Understood(enforced=False)
    elif _is_other_paper(text):
        yield Doubt("it sets a time for something other than a claim")
    elif action or (not is_within and _is_cut_off(before, after, statement)):
        days = Decimal(int(span.value))
        rule = Rule("deadline", days, condition=_conditions(text, after), working_days=span.working_days)
        yield Found(rule, span.written, "plain" if is_within else "cut-off")
        if cue("where_possible").search(text):
            yield Doubt("it is worded as advice")


def _is_called_a_limit(before: str, after: str) -> bool:
    """ "The time allowed for claiming has been cut to 35 days", "the 60 days allowed for submitting"."""
    return bool(_LIMIT_FOR_CLAIMS.search(before) or _ALLOWED_FOR.match(after))


def _is_other_clock(before: str, after: str) -> bool:
    if (
        _NOTICE.match(after)
        or cue("mishap").search(before)
        or (_THOSE_SENT.match(before) and _REWARD.search(after))
    ):
        return True
    return bool(cue("other_clock").search(before[-60:])) and not _HANDING_IN.search(before[-40:])


def _is_other_paper(text: str) -> bool:
    """ "Timesheets must be submitted…": what is handed in is no claim."""
    handed_in = _HANDED_IN.match(text) or _HAND_IN.match(text)
    if not handed_in or naming.mentions(handed_in["what"]):
        return False
    return not any(cue(name).search(handed_in["what"]) for name in _CLAIM_WORDS)


def _is_cut_off(before: str, after: str, statement: Statement) -> bool:
    """Whether claims past the figure are refused: surely, and not only perhaps."""
    text = statement.text
    leads = " ".join(frame.text for frame in statement.frames[:1])
    is_claim = (
        ((_FROM_SPENDING.match(after) or not after) and _CLAIMS.search(text))
        or cue("submitting").search(f"{leads} {before}" if _PAST.match(before) else before)
        or _OLD.search(text)
        or (_OPENS_WITH_AFTER.match(before) and cue("granting").search(text))
    )
    is_sure = _REFUSED.search(f"{text} {statement.lead}") and not _MAYBE.search(text)
    return bool(_PAST.search(before) and is_claim and is_sure and not _OPEN_BRACKET.search(before))


def _conditions(text: str, after: str) -> Condition | None:
    found = [each for each in circumstances.conditions_in(text, cases=False) if each.about == "trip"]
    if start := cue("unseen_start").search(after[:50]):
        found.append(Condition(f"counted from the {start[0]}", "case"))
    if _CARD.search(text) and not found:
        found.append(Condition("for a company card", "case"))
    if (exception := circumstances.exception_in(after)).lower().startswith(("unless", "except")):
        found.append(Condition(exception, "exception"))
    return circumstances.all_of(found)
