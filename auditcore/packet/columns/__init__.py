"""What each column of a table means, and the claims that its rows make.

tables     a sheet as a `ClaimTable`, by way of:
  roles, amount_roles    each column's role, from its name and its cells (values)
  form_roles             those that the rest of the sheet settles
  taxes                  whether the amount lacks its tax
  skipping, paid         the rows that are not claims, and those that were paid already
  shorthand              years and repeated cells that a form leaves out
  people, titles         whose claims they are, and what else stands outside the table
claims     the tables' rows as claims, by way of amounts, numbers, quotes, dates, details and allowances
"""

from auditcore.packet.columns.claims import read_claims
from auditcore.packet.columns.tables import ClaimTable, claim_tables

__all__ = ["ClaimTable", "claim_tables", "read_claims"]
