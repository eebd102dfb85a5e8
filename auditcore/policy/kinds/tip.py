"""The most that a tip may be, as a share of the bill."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, reservations
from auditcore.wording.spans import joined


def read(phrase: Phrase) -> Iterator[Proposal]:
    above = joined(phrase.labels, phrase.lead, phrase.heading, phrase.earlier.spans if phrase.earlier else ())
    if not (phrase.words.has("TIP") or (above.has("TIP") and not phrase.spans.has("TOPIC"))):
        return
    for percent in phrase.words.tagged("PERCENT"):
        said = joined(phrase.words, phrase.labels)
        is_bounded = said.has("UP_TO LIMIT OR_LESS UNDER PAY PAID") or (
            said.has("OVER") and said.has("NOT UNPAID PERSONAL")
        )
        doubts = reservations(phrase)
        doubts += ["it tells of an earlier limit"] if said.has("STORY") else []
        if not is_bounded and (phrase.has_verb or len(phrase.spans) > 8) and not said.has("keep"):
            doubts.append("nothing says that the percentage is a limit")
        before_tax = bool(said.find("before|pre|WITHOUT_EXTRA TAX") or said.has("pretax subtotal"))
        rule = Rule("tip", percent.value, before_tax=before_tax)
        yield Proposal(rule, "a tip of up to a percentage", joined([percent], said.tagged("TIP")), doubts)
