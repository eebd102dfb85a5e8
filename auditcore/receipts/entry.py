"""One money figure on a receipt, as the readers pass it between them."""

from dataclasses import dataclass
from decimal import Decimal

from auditcore.model.receipts import Figure
from auditcore.receipts.labels import Label, Role


@dataclass(slots=True)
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
