"""The ways of saying that something is not paid for, in a sentence or over a list."""

from functools import lru_cache
from typing import Literal

from auditcore.policy.layout.passages import Frame
from auditcore.policy.layout.statements import Statement
from auditcore.policy.wording import cue, pattern

_ADVERB = r"""(?:(?:\w+ly|likewise|also|ever|always|all|both|therefore|still|considered|deemed|treated\ as|an?
        |in\ general)\ )*"""
BE = r"(?:(?:is|are|will|shall|may|must|can|should|would|do|does|remains?|falls?|comes?|counts?\ as)\ ?)"
# "… is not reimbursed", "… are prohibited", "never covered"
IS_REFUSED = pattern(
    r"""(?:^|\ ){be}?(?:be\ )?{adverb}(?:not|never|no\ longer|no\ more|under\ no\ circumstances)\ {adverb}
        (?:to\ )?
        (?:be\ |get\ )?
            {adverb}(?:{paid} | (?P<not_permitted>{permitted}|submitted$) | qualify
                       | belong\ (?:on|in)\ \w+\ (?:expense\ )?\w+
                       | count(?:$|\ as\ (?:\w+\ ){{0,2}}expenses?)
                       | (?:something|things)\ (?:that\ )?(?:we|you(?=\ can)|the\ \w+)\ (?:can\ |will\ )?\w+
                         (?:\ for|\ with)?
                       | (?:valid\ |legitimate\ )?(?:business|company|work)\ (?:expense|cost)s?
                       | expenses$ | expense\ we\ \w+ | charged\ to\ the\ \w+$
                       | an?\ charge\ (?:up)?on\ the\ \w+
                       | (?:go|appear)\ (?:on|through|in)\ (?:\w+\ )?(?:expenses?|claim)(?:\ report|\ form)?
                       | (?:\w+\ ){{1,2}}(?:for|to)\ (?:an?\ )?{repayment})
      | \ (?:ha(?:s|ve)|gives?|attracts?)\ no\ (?:place\ (?:on|in)\ .*|right\ to\ {repayment}|{repayment})
      | \ (?:falls?|sits?|stays?|lies?|is|are)\ outside\ (?:what\ .{{1,20}}{pay}|(?:the\ )?{repayment})
      | \ (?:{be}|(?:stay|go|remain|come)e?s?\ |becomes?\ ){adverb}
            (?: (?:(?:at|for|on|to|with|from|out\ of)\ )?(?:(?:your|their)\ (?:own|private|personal)
                    | the\ \w+'s\ (?:own|private|personal))\ {own_purse}
              | (?:(?:at|to)\ the\ charge|the\ (?:personal\ )?{own_purse})\ of\ the\ {claimant}
              | (?:yours|theirs|the\ \w+'s)(?:\ alone|\ to\ (?:pay|buy|settle|cover|fund)(?:\ for)?|$)
              | (?:bought|paid\ for|spent)\ (?:with|from|out\ of)\ (?:your|their)\ own\ {own_purse}
              | left\ to\ the\ {claimant}\ to\ pay )
      | \ {be}{adverb}(?:be\ )?{adverb}(?:at\ |for\ )?(?:the\ |your\ |their\ )?(?:\w+'s\ )?
            (?:{unpaid} | (?P<forbidden>{forbidden}) | out(?=\ unless)
            | personal(?:\ (?:expense|cost|charge|item)s?|(?=\ and|,|$)))
      | ^(?:is\ |are\ )?{adverb}(?:{unpaid}|{forbidden})(?=$|[,(]|\ \(|\ {exception}|\ {emphasis})
      | \ (?:non-?\ ?reimbursable|prohibited|excluded|ineligible)$
      | ^(?:(?:the\ )?{claimant}\ pays|payable\ by\ the\ {claimant}(?:\ personally)?
        |you\ pay\ for\ (?:it|them)\ yourself|yours(?:\ to\ pay)?
            |(?:ditto,\ )?your\ own\ {own_purse}|we\ pay\ nothing|buy\ your\ own)(?=,|$)
      | \ (?:{be}(?:to\ )?be\ |is\ |are\ )(?:paid|payable|borne|settled|met|covered|shouldered)\ (?:for\ )?
        (?:\w+ly\ )?
            (?:personally|privately|out\ of\ pocket|by\ (?:you|the\ {claimant}))
            (?!.*(?:reimburs|claim|refund|expensed|first|up-?front|initially))
      | (?P<unscoped>\ {be}(?:outside\ (?:the\ scope\ of\ )?th\w+\ policy|out\ of\ scope))""",
    be=BE,
    adverb=_ADVERB,
)
# "we do not pay for …", "no reimbursement for …", "you pay for your own …"
REFUSES = pattern(
    r"""(?: (?<!\byou\ do\ )(?<!\bneed\ )(?<!ees\ do\ )(?<!ants\ do\ )  # whoever does not pay gets it free
            \b(?:not|never|cannot|no\ longer|unable\ to)\ {adverb}
            (?:(?:able|allowed|permitted|appropriate|ok|okay|possible|free|empowered|prepared|willing|going
                |in\ a\ position|(?:allow|permit)\ (?:us|you)|ask\ the\ [\w-]+)\ to\ |to\ )?
          | \b(?:under|in)\ no\ (?:circumstances?|case|event)\ (?:\w+\ ){{1,4}}? )
            {pay}(?:\ or\ {pay})?(?:\ (?:you|employees|staff)\ for|\ for)?
      | \b(?:(?:not|no\ longer)\ (?:be\ )?|stop(?:ped|ping)?\ |refrain\ from\ ){paying_ing}
      | \bstop(?:ped|ping)?\ {repayment}\ (?:of|for)
      | ^nothing\ (?:\w+\ ){{1,4}}(?:entitles?|obliges?)\ .{{1,25}}\ to\ (?:{repayment}\ (?:of|for)|{pay})
      | ^nothing\ is\ {paid}\ (?:for|in\ respect\ of) | \bno\ (?:right|obligation)\ to\ {pay}(?:\ for)?
      | \b(?:not\ permitted|impermissible)\ (?:the\ {repayment}\ of|to\ charge\ (?:to\ the\ \w+\ )?)
      | \b(?:we|the\ \w+)\ (?:draws?\ the\ line\ at|(?:ha(?:ve|s)\ to\ )?says?\ no\ to)(?!\ .*\d)
      | \btakes?\ no\ responsibility\ for | \bno\ provision\ for
      | \b(?:declines?|refuses?)\ to\ {pay}(?:\ for)? | \bha(?:s|ve)\ never\ paid\ for
      | \b(?:rejects?|refuses?|not\ (?:honou?r|entertain))\ (?:any\ |all\ )?(?:claims?|requests?)\ for
      | \bbears?\ (?:sole\ |full\ )?responsibility\ for
        (?=\ (?:\w+\ ){{0,3}}(?:fines|tickets|penalt|citations))
      | \b(?:none|neither)\ of\ (?:which|them|these)\ (?:do\ |will\ )?we\ {pay}
      | \b(?:no|zero)\ (?:separate\ |further\ |more\ )?(?:reimbursement|payment|refund|claims?)
            \ (?:(?:is|are|(?:will|shall|may|can)\ be)\ \w+\ )?
            (?:for|in\ respect\ of|towards?|(?<=reimbursement\ )of)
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
      | \b(?:you|staff|(?:employee|participant|attendee|travell?er)s)
        \ (?:must\ |should\ |will\ |are\ \w+\ to\ )?
            (?:pay(?:\ for)?|cover|fund|buy(?=\ \w+\ own\ (?:alcohol|drinks|wine|beer)))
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
      | (?:left\ )?for\ you\ to\ pay | (?:what\ is\ )?not\ included | not\ ok(?:ay)?|what\ not\ to\ \w+
      | (?:and\ )?what\ (?:\w+\ ){{0,2}}(?:can)?not"""
)
_NEGATIVE = pattern(r"{negation}|\b(?:non-?|un)\w+(?:ble|ed)\b|\b(?:restrict|personal\ expense)")
# "Allowed and not allowed" heads both kinds.
_AND_WHAT = pattern(r"(?:\band|\bor|\bvs\.?|&|/)\ ?(?:what\ \w+\ ?\w*\ ?)?$")
# "Not paid, except:" heads what is paid.
_TURNS = pattern(r"\b(?:except|unless|if|when|where)(?:\ (?!claimed|submitted|presented)\w+)?$")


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
