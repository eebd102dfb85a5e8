"""A passage to its statements: one thing said, in plain spelling, with the frames that it leans on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditcore.policy.layout.blocks import is_title
from auditcore.policy.layout.passages import Frame, Passage
from auditcore.policy.quantities import figures, has_figure, in_figures
from auditcore.policy.wording import cue, pattern

_CONTRACTIONS = {"won't": "will not", "can't": "cannot", "can not": "cannot", "shan't": "shall not"}
_CONTRACTIONS |= {"dont": "do not", "wont": "will not", "cant": "cannot"}
_CONTRACTION = pattern(
    r"won't|can't|can\ not\b|\b(?:dont|wont|cant)\b|shan't|n't\b|'ll\b|'re\b|'ve\b"
    r"|(?:(?<=\bit)|(?<=hat)|(?<=here))'s\b"
)
_ENDINGS = {"n't": " not", "'ll": " will", "'re": " are", "'ve": " have", "'s": " is"}
_RECEIVING = re.compile(r"(?i)(^|\b(?:upon|on|after|following|days of) )receipt of\b")  # names no paper
# "The driver's responsibility" is "your responsibility".
_CLAIMANTS = pattern(
    r"""(?:\bthe\ )?{claimant}'s\ (?:sole\ )?(?=(?:own|responsibility|expense|cost|problem)\b)
      | \bthe\ (?:(?<=at\ the\ )|(?=(?:\w+\ )?resp))(?:sole\ |personal\ )?
            (?P<what>responsibility|expense|cost)\ of\ (?:the\ |each\ )?(?:individual\ )?{claimant}(?!')""",
    clues="'s |responsibility of|the expense of|the cost of",
)
_SPELLING = str.maketrans({"’": "'", "‘": "'", "“": "", "”": "", '"': "", "_": " ", "‑": "-", "−": "-"})
BARE_NUMBER = re.compile(r"[\d][\d.,' ]*")
NAMED_UNIT = pattern(r"%|percent|\b(?:days|pence|cents)\b")  # in a label or a column's name
_DO_I_NEED = pattern(r"do\ (?:i|we|you)\ (?P<rest>(?:need|have\ to)\ .*)\?")
OPEN_BOUND = pattern(r"(?<!and\ )(?<!&\ )(?<!or\ )(?:{over}|\bup\ to)$")
_CONNECTIVE = pattern(r"^(?:(?:and\ )?{connective},|(?-i:A):|{announcing}(?:\ that|:))\ ")
_ENUMERATOR = re.compile(r"(?<![^ ])\((?:[1-9]|[a-h]|i{1,3}|iv|vi{0,3})\) ")  # "(1) alcohol, (2) fines"
_BRACKETED_TITLE = re.compile(r"^\(([A-Z][a-z]+(?: [a-z]+)?)\) (?=[A-Z])")  # "(Lodging) The limit is…"
_FIGURE_FIRST = re.compile(r"^(\d{1,3}) [-–—] (?:the number of )?(?=days\b)")  # "30 - days you have to file"
_CONCESSION = pattern(
    r",\ (?:although|though|however)\ [a-z\ ]{{1,40}},(?=\ (?:is|are)\b)", clues="though |however "
)
_LABEL = re.compile(r"(?P<label>[^:]{1,160}?)(?P<mark>: | [-–—=] | ?— ?| (?:->|=>|→) )(?=\S)")
# Where a second statement starts: after a semicolon or "but", or at "and" with a subject and verb of its own.
_JOINT = pattern(
    r""";\ (?:and\ |but\ |however,?\ )?
      | (?<!thing),?\ (?:but|however,?|although|though|whereas|(?:save|except)\ that)
            \ (?!only|not\ (?:more|above|over|exceed|to\ |limited|required$|mandatory$)
                |no\ (?:more|later))
      | ,\ (?:and\ |so\ )?(?=no\ (?!more|later|matter|higher|exception|reimburs|pay|refund|money))
      | (?P<maybe> ,?\ and\ (?!(?:up|over|above|under|below|is\ now)\b) | ,\ so[ ](?!long\ as) | \ [–—-][ ]
                 | ,\ (?=(?:\w+\ ){{1,2}}(?:required|not|excluded)\b))"""
)
_SUBJECT_AND_VERB = pattern(
    r"(?!(?:that|which|who|for)\b)(?:[\w'$€£.-]+\ ){{0,6}}?(?:{verb}|not\ reimbursable|excluded)"
)
_THRESHOLD = pattern(r"{over}|>|^(?:for\ \w+\ )?{under}")
_OPENING_CLAUSE = pattern(r"^(?:while|whenever|once|as|because|since)\ [^,]*,")
_OPEN_RANGE = re.compile(r"(?i)\bbetween \S+(?: \S+)?$")
_OPENS_ASIDE = pattern(r"\b(?:if|unless|when|where|provided|that|which|who|including|such\ as)\b")
_BRACKETED_RULE = pattern(
    r"\(((?:no|not)\ [^()]{{1,80}}|[^()]{{1,60}}\ (?:not\ [^()]{{1,60}}|required|excluded))\)"
)
# "Receipts are needed for hotels, and for anything over 25" makes two demands.
_TWO_DEMANDS = pattern(
    r"""(?P<demand>.{{0,80}}?(?:{receipt}|{approval}).{{0,40}}?\ for)\ (?P<first>[^;]+?)
        ,?\ (?:and|plus|as\ well\ as)(?:,[^,]{{1,40}},)?\ (?:always\ )?(?:for\ |(?=all\ |any|every))
            (?P<second>[^;]+)"""
)
# So does "hotels, and anything over 25, need a receipt".
_TWO_SUBJECTS = pattern(
    r"""(?P<first>[^;]+?),?\ (?:and|or|as\ well\ as)\ (?P<second>(?:all|any|every)[^;]+?)
        (?:,?\ (?P<demand>(?:needs?|requires?|must)\ .*(?:{receipt}|{approval}).*))?"""
)
_AND_ALL = re.compile(r"(?i) (?:and|or|as well as) (?:all|any|every)")  # spares compiling the above
_ABOVE_THAT = pattern(
    r"{over}\ (?P<it>this|that)(?:\ (?:amount|sum|figure|value|limit|threshold))?\b", clues=" this| that"
)
_FOR_AND = re.compile(r"(?i) for .*(?:and|plus|as well as)")  # spares compiling the above


class Statement(NamedTuple):
    text: str
    frames: tuple[Frame, ...]  # nearest first
    listed: bool = False  # a list item, a cell or the words after a label: it may finish its nearest frame
    earlier: tuple[str, ...] = ()  # what the same paragraph said before, nearest first
    after_list: bool = False  # as its passage is

    @property
    def lead(self) -> str:
        """The words that it may finish."""
        return self.frames[0].text if self.listed and self.frames else ""

    @property
    def heading(self) -> str:
        """The nearest heading."""
        return next((frame.text for frame in self.frames if frame.kind == "heading"), "")


def normal(text: str) -> str:
    """One spelling for quotes, contractions and numbers."""

    def written_out(short: re.Match[str]) -> str:
        return (_CONTRACTIONS | _ENDINGS).get(short[0].lower(), short[0])

    text = _RECEIVING.sub(r"\1receiving", _CONTRACTION.sub(written_out, text.translate(_SPELLING)))
    text = _CLAIMANTS.sub(r"your \g<what>", text)
    return in_figures(text).strip(" .!;,")


def normal_frames(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    return tuple(frame._replace(text=normal(frame.text)) for frame in frames)


def split_labels(text: str, line: int) -> tuple[tuple[Frame, ...], str]:
    """Take "Hotel:" and "Not paid for:" off the front. The labels come nearest first."""
    labels: tuple[Frame, ...] = ()
    while len(labels) < 3 and (found := _LABEL.match(text)):
        label = found["label"]
        open_bracket = label.count("(") > label.count(")")
        if open_bracket or has_figure(label) or (found["mark"] != ": " and not is_title(label)):
            break
        if OPEN_BOUND.search(label) and has_figure(text[found.end() :][:12]):
            return labels, f"{label} {text[found.end() :]}"  # "Receipt needed above: 25" is one phrase
        labels, text = (Frame(label, "label", line), *labels), text[found.end() :]
    return labels, text


def run_in_heading(passage: Passage, *, opens_line: bool) -> Frame | None:
    """ "Hotel." at the start of a paragraph or a line names what the rest is about."""
    words = passage.text.removesuffix(".")
    is_short = len(words.split()) <= 4 and ":" not in words
    if (
        (passage.follows and not opens_line)
        or not is_short
        or not is_title(words)
        or cue("answer").match(words)
    ):
        return None
    return Frame(normal(words), "label", passage.lines[0].number)


def parts(text: str) -> Iterator[str]:
    """The statements of one sentence."""
    bracketed = [found[1] for found in _BRACKETED_RULE.finditer(text) if not _qualifies(found[1])]
    for aside in bracketed:
        text = text.replace(f"({aside})", "").replace("  ", " ").strip()
    for part in _joined_parts(text):
        two = _TWO_DEMANDS.fullmatch(part) if _FOR_AND.search(part) and has_figure(part) else None
        if two and not cue("verb").search(two["second"]):
            yield from (f"{two['demand']} {two['first']}", f"{two['demand']} {two['second']}")
        else:
            yield from _each_subject(part)
    yield from bracketed


def _each_subject(text: str) -> Iterator[str]:
    two = _TWO_SUBJECTS.fullmatch(text) if _AND_ALL.search(text) and has_figure(text) else None
    both = (two["first"], two["second"]) if two else ()
    if two and sum(map(has_figure, both)) == 1 and not any(map(cue("verb").search, both)):
        yield from (f"{each} {two['demand'] or ''}".strip() for each in both)
    else:
        yield text


def _qualifies(aside: str) -> bool:
    """Whether words in brackets belong to the figure before them."""
    is_proviso = cue("exception").match(aside) or _OPENS_ASIDE.match(aside)
    return has_figure(aside) or bool(
        is_proviso or cue("approval").search(aside) or cue("tax_or_tip").search(aside)
    )


def _both_stand_alone(before: str, after: str, joint: str) -> bool:
    main = _OPENING_CLAUSE.sub("", before)  # "while you are away, food | and drink are paid"
    if not (cue("verb").search(main) or (has_figure(before) and not _THRESHOLD.search(before))):
        return False
    if _OPEN_RANGE.search(before) or " " not in before:
        return False
    in_aside = _OPENS_ASIDE.search(before) or cue("tax_or_tip").fullmatch(before.rpartition(" ")[2])
    if joint.strip() == "and" and in_aside:
        return False
    # "We do not pay for fines, tolls and tips that are…" is still one list.
    subject = _SUBJECT_AND_VERB.match(after)
    return subject is not None and not _OPENS_ASIDE.search(subject[0])


def _in_full(text: str, frames: tuple[Frame, ...]) -> str:
    """ "20" after "Tip (%):" is 20%; "No" after "Do I need a receipt under 20?" says that none is needed."""
    above = frames[0].text if frames else ""
    if BARE_NUMBER.fullmatch(text) and (unit := NAMED_UNIT.search(above)):
        return f"{text} {unit[0]}"
    if text.lower() in ("yes", "no") and has_figure(above) and (asked := _DO_I_NEED.fullmatch(above)):
        return f"you {'do not ' * (text.lower() == 'no')}{asked['rest']}"
    return text


def last_amount(statement: Statement) -> str:
    return next((statement.text[a.start : a.end] for a in figures(statement.text).amounts[-1:]), "")


def with_amount(statement: Statement, amount: str) -> Statement:
    """Put the amount just stated into "above that, ask first"."""
    found = _ABOVE_THAT.search(statement.text) if amount and not has_figure(statement.text) else None
    if not found:
        return statement
    text = statement.text
    return statement._replace(text=text[: found.start("it")] + amount + text[found.end() :])


def sentence_statements(
    text: str, frames: tuple[Frame, ...], line: int, *, listed: bool, earlier: tuple[str, ...]
) -> Iterator[Statement]:
    text = _CONCESSION.sub("", _FIGURE_FIRST.sub(r"\1 ", text))
    text = _BRACKETED_TITLE.sub(r"\1: ", _CONNECTIVE.sub("", normal(text)))
    labels, body = split_labels(_ENUMERATOR.sub("", text), line)
    for index, part in enumerate(parts(_in_full(body, (*labels, *frames)))):
        own, part = split_labels(part, line) if index else ((), part)
        part = part.strip(" ,.")
        if part.lower() not in ("", "and", "or"):
            # "Lunch: 20; Dinner: 40": a label of its own replaces the first one.
            above = (*own, *labels[1:]) if own else labels
            yield Statement(part, (*above, *frames), listed or bool(above), earlier)
            earlier = (part, *earlier[:2])


def _joined_parts(text: str) -> Iterator[str]:
    start = 0
    for joint in _JOINT.finditer(text):
        before, after = text[start : joint.start()], text[joint.end() :]
        in_brackets = before.count("(") > before.count(")")
        if not in_brackets and (not joint["maybe"] or _both_stand_alone(before, after, joint["maybe"])):
            yield before
            start = joint.end()
    yield text[start:]
