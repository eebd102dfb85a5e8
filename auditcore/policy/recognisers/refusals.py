"""The ways of saying that something is not paid for, in a sentence or over a list."""

from functools import lru_cache
from typing import Literal

from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.wording import cue, pattern

_ADVERB = r"""(?:(?:\w+ly|also|ever|always|all|both|therefore|still|considered|deemed|treated\ as|an?
        |in\ general)\ )*"""
BE = r"(?:(?:is|are|will|shall|may|must|can|should|would|do|does|remains?|falls?|comes?|counts?\ as)\ ?)"
# "… is not reimbursed", "… are prohibited", "never covered"
IS_REFUSED = pattern(
    r"""(?:^|\ ){be}?(?:be\ )?{adverb}(?:not|never|no\ longer|under\ no\ circumstances)\ {adverb}(?:to\ )?
        (?:be\ |get\ )?
            {adverb}(?:{paid} | (?P<not_permitted>{permitted}|submitted$) | qualify
                       | belong\ (?:on|in)\ \w+\ (?:expense\ )?\w+
                       | count(?:$|\ as\ (?:\w+\ ){{0,2}}expenses?)
                       | (?:something|things)\ (?:we|you\ can|the\ \w+)\ \w+(?:\ for)?
                       | (?:valid\ |legitimate\ )?business\ (?:expense|cost)s?)
      | \ {be}{adverb}(?:be\ )?{adverb}(?:at\ |for\ )?(?:the\ |your\ |their\ )?(?:\w+'s\ )?
            (?:{unpaid} | (?P<forbidden>{forbidden})
            | personal(?:\ (?:expense|cost|charge|item)s?|(?=\ and|,|$)))
      | ^(?:is\ |are\ )?{adverb}(?:{unpaid}|{forbidden})(?=$|[,(]|\ \(|\ {exception}|\ {emphasis})
      | \ (?:non-?\ ?reimbursable|prohibited|excluded|ineligible)$
      | \ (?:{be}(?:to\ )?be\ |is\ |are\ )(?:paid|borne|settled|met|covered)\ (?:for\ )?(?:\w+ly\ )?
            (?:personally|privately|out\ of\ pocket|by\ (?:you|the\ {claimant}))
            (?!.*(?:reimburs|claim|refund|expensed|first|up-?front|initially))
      | (?P<unscoped>\ {be}(?:outside\ (?:the\ scope\ of\ )?th\w+\ policy|out\ of\ scope))""",
    be=BE,
    adverb=_ADVERB,
)
# "we do not pay for …", "no reimbursement for …", "you pay for your own …"
REFUSES = pattern(
    r"""(?: (?<!\byou\ do\ )(?<!ees\ do\ )(?<!ants\ do\ )  # whoever does not pay gets it free
            \b(?:not|never|cannot|no\ longer|unable\ to)\ {adverb}
            (?:(?:able|allowed|permitted|appropriate|ok|okay|possible|(?:allow|permit)\ (?:us|you))\ to\ )?
          | \b(?:under|in)\ no\ (?:circumstances?|case|event)\ (?:\w+\ ){{1,4}}? )
            {pay}(?:\ or\ {pay})?(?:\ (?:you|employees|staff)\ for|\ for)?
      | \bno\ (?:separate\ |further\ )?(?:reimbursement|payment|claims?)
            \ (?:(?:is|are|(?:will|shall|may|can)\ be)\ \w+\ )?
            (?:for|in\ respect\ of|towards?)
      | \bha(?:s|ve)\ no\ budget\ for
      | \b(?:bears?|pays?|accepts?|meets?)\ no\ (?:part\ of|(?:liability|responsibility)\ for)
      | \b(?:not|never)\ put(?=\ .{{1,60}}\ (?:on|through)\ (?:\w+\ ){{0,2}}(?:expenses|claim|card))
      | \b(?:reimbursement|payment)\ (?:is|will|shall)\ not\ (?:be\ )?\w+\ for
      | \b(?:funds?|funding|money|cards?|budgets?|stipend|allowance|benefit|grants?|reimbursement|it)
            \ (?:\w+\ not|cannot|\w+\ never)\ (?:(?:be\ )?(?:used|spent|intended|meant|put|applied)|go|extend)
            \ (?:for|on|towards?|to\ (?:buy|purchase|pay\ for|cover)|(?<=extend\ )to)
      | \b(?:funds?|cards?|budgets?|stipend)\ (?:is|are)\ not\ for
      | \b(?:prohibits?|forbids?)\ (?:the\ )?(?:reimbursement|payment|purchase)\ (?:of|for)
      | \bpersonally\ (?:responsible|liable)\ for | \bon\ your\ own\ for
      | \bresponsible\ for\ (?:paying\ (?:for\ )?)?(?=(?:\w+\ ){{0,3}}(?:fines|tickets|penalt))
      | \b(?:you|(?:employee|participant|attendee|travell?er)s)\ (?:must\ |should\ |will\ |are\ \w+\ to\ )?
            (?:pay(?:\ for)?|cover)
            \ (?:(?:your|their)\ own|(?=.*\b(?:yourself|on\ your\ own)\b))""",
    adverb=_ADVERB,
)
# "Not covered by the per diem" is paid some other way.
FROM_A_LIMIT = pattern(
    r"""\ ?(?:by|in|for|under|from|towards?|against)\ (?:the\ |this\ |these\ |your\ )?(?:\S+\ )?
        (?:per\ diem|{limit_word}|rule\b|requirement)"""
)
# Its items are deeds, and only some of them are purchases.
FORBIDS_DEEDS = pattern(r"(?:.*\ )?(?:do\ not|must\ not|may\ not|never|do\ nots):?")
_DO_NOT = pattern(
    r"""do\ not|never|no|(?:what\ )?you\ pay(?:\ for)?|not\ (?:for|on)\ .*\ (?:account|tab|dime|card)
      | not\ ok(?:ay)?|what\ not\ to\ \w+
      | (?:and\ )?what\ (?:\w+\ ){{0,2}}(?:can)?not"""
)
_NEGATIVE = pattern(r"{negation}|\b(?:non-?|un)\w+(?:ble|ed)\b|\b(?:restrict|personal\ expense)")
# "Allowed and not allowed" heads both kinds.
_AND_WHAT = pattern(r"(?:\band|\bor|\bvs\.?|&|/)\ ?(?:what\ \w+\ ?\w*\ ?)?$")
# "Not paid, except:" heads what is paid.
_TURNS = pattern(r"\b(?:except|unless|if|when|where)(?:\ \w+)?$")


@lru_cache(maxsize=4096)
def mood(frame: Frame) -> Literal["refusing", "allowing"] | None:
    """Whether a heading or lead-in opens a list of what is not paid for, or of what is."""
    text = frame.text.rstrip(":?")
    found = IS_REFUSED.search(text) or REFUSES.search(text) or cue("refusing_title").search(text)
    if not (found := found or _DO_NOT.fullmatch(text)):
        return "allowing" if cue("allowing").search(text) else None
    before, after = text[: found.start()], text[found.end() :]
    is_mixed = _AND_WHAT.search(before) and cue("allowing").search(before)
    is_other_rule = FROM_A_LIMIT.match(after) or cue("receipt").search(text) or cue("approval").search(before)
    return "allowing" if is_mixed or is_other_rule or _TURNS.search(text) else "refusing"


def refusing_frame(statement: Statement, *, loosely: bool = False) -> Frame | None:
    """The heading or lead-in that refuses what stands under it; `loosely`, any with a "not" in it."""
    for frame in statement.frames:
        if (frame.kind != "title" or len(statement.frames) == 1) and (said := mood(frame)):
            return frame if said == "refusing" else None
    nearest = statement.frames[0] if loosely and statement.frames else None
    is_negative = nearest and _NEGATIVE.search(nearest.text) and not cue("paperwork").search(nearest.text)
    return nearest if is_negative and nearest and nearest.kind in ("heading", "lead") else None
