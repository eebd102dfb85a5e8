"""One money figure on a receipt, as the readers pass it between them."""

from dataclasses import dataclass
from decimal import Decimal

from auditcore.model.receipts import Figure
from auditcore.receipts.figures.labels import Label, Role

CHARGES = frozenset({"item", "tax", "tip", "service", "discount", "rounding"})
PAYMENTS = frozenset({"card", "cash", "deposit"})


@dataclass(slots=True, eq=False)
class Entry:
    role: Role
    amount: Decimal
    line: int
    label: Label
    currency: str | None
    start: int  # of the label
    figure_start: int
    end: int
    columns: tuple[Decimal, ...] = ()  # every figure under this label, where there are several
    is_rate: bool = False  # a price for each unit, not for the line

    def figure(self) -> Figure:
        return Figure(self.amount, self.line)

    def says(self, *tags: str) -> bool:
        """Whether its label has a word from any of these lists."""
        return not self.label.tags.isdisjoint(tags)

    def relabel(self, role: Role, strength: int = 0) -> None:
        self.role, self.label = role, self.label._replace(role=role, strength=strength)

    def mark_included(self) -> None:
        self.label = self.label._replace(tags=self.label.tags | {"included"})
