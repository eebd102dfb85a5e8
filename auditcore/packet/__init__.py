"""A workspace's in/ folder as a Packet.

workspace, zips      list the files
inventory            says what each file is, by way of sheet_roles and policy_file
table, columns       read a file as sheets, and a sheet as claims
staff, statement,    read the other sheets
rates
files                finds the files that claims name
matching, fit        pair the other claims and receipts by their content
approvals, cards     find each claim's approval and its charge on the company card
people               says whose a folder or a card is, and applies the staff list
load                 runs these steps
"""

from auditcore.packet.exchange import Exchange, home_currency, reference_rate, same_currency
from auditcore.packet.load import load_packet, loading_packet
from auditcore.packet.merchants import is_another_shop, same_shop
from auditcore.packet.people import as_login, logins
from auditcore.packet.workspace import input_stamp, inputs_folder, list_folder

__all__ = [
    "Exchange", "as_login", "home_currency", "input_stamp", "inputs_folder", "is_another_shop",
    "list_folder", "load_packet", "loading_packet", "logins", "reference_rate", "same_currency", "same_shop",
]  # fmt: skip
