"""Lists of claims that open down to one claim: those of a run, of a search, or of a person."""

from rich.text import Text

from auditcore.model import Progress
from auditcore.model.history import Line, Run
from auditcore.review.person import Claimed, claims_of, habits
from auditcore.text import count
from tui import look
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.page import Handlers
from tui.views.claim import claim_pane
from tui.views.paid import about_run, claimed_row, line_pane
from tui.widgets.pane import Content, document

_MOST_FOUND = 500


class ClaimsPage(DeskPage):
    NAME, LAYOUT = "paid", "claims"
    title_of_list = ""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.claims: list[Claimed] = []
        self.about: list[str] = []

    def length(self) -> int:
        return len(self.claims)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "evidence": lambda: self.write_evidence(self.title_of_list, self.lines),
            "claim_evidence": self._claim_evidence,
        }

    @property
    def lines(self) -> list[Line]:
        return [each.source for each in self.claims if isinstance(each.source, Line)]

    def contents(self) -> list[Content]:
        about = document(self.title_of_list, [look.text("· ", each) for each in self.about])
        if not self.claims:
            return [document("Claims", [look.quiet("No paid claim matches.")]), about, document("", [])]
        source, position = self.claims[self.cursor].source, f"{self.cursor + 1:,} of {len(self.claims):,}"
        listed = Content("Claims", len(self.claims), self._row, "claims", 1, self.cursor, subtitle=position)
        return [
            listed,
            about,
            line_pane(source) if isinstance(source, Line) else claim_pane(self.session, source),
        ]

    async def write_evidence_from(self, beneath: DeskPage) -> None:
        await beneath.work("Reading the history", self.prepare)
        await beneath.write_evidence(self.title_of_list, self.lines)

    def list_lines(self, lines: list[Line]) -> None:
        self.claims = [
            Claimed(each.claim, each.amount, each.allowed, each.amount - each.allowed, each) for each in lines
        ]

    def _row(self, nth: int, width: int) -> Text:
        return claimed_row(
            self.claims[nth], self.desk.audit.currency, width, not isinstance(self, PersonPage)
        )

    async def _claim_evidence(self) -> None:
        for claim, *_, source in self.claims[self.cursor : self.cursor + 1]:
            lines = [source] if isinstance(source, Line) else self.session.paid.lines_of(source)
            await self.write_evidence(f"Claim {claim.name}", lines)


class RunPage(ClaimsPage):
    def __init__(self, desk: Desk, run: Run) -> None:
        super().__init__(desk)
        self.number, self.title_of_list, self.about = run.number, f"Run {run.number}", about_run(run)

    def prepare(self, progress: Progress) -> None:
        self.list_lines(self.session.history.lines(self.number))


class SearchPage(ClaimsPage):
    def __init__(self, desk: Desk, words: str) -> None:
        super().__init__(desk)
        self.words, self.title_of_list = words, f"Search for {words}"

    def prepare(self, progress: Progress) -> None:
        self.list_lines(self.session.history.search(self.words, _MOST_FOUND))
        is_cut = len(self.claims) == _MOST_FOUND
        self.about = [f"{'The newest ' * is_cut}{count(len(self.claims), 'paid claim')}."]


class PersonPage(ClaimsPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        at = desk.queue.question.claims[0] if desk.queue.question else desk.at
        self.at, self.person = at, desk.audit.verdicts[at].claim.employee
        self.title_of_list = self.person or "Claims without a name"

    @property
    def lines(self) -> list[Line]:
        return self.session.history.lines_of_person(self.person, -1)

    def prepare(self, progress: Progress) -> None:
        self.claims = claims_of(self.session, self.person)
        self.about = list(habits(self.session, self.claims))
        self.pick(next(nth for nth, each in enumerate(self.claims) if each.source == self.at))
