"""A workspace's in/ folder as a Packet.

workspace    lists the files
rows, grid   split the claims file or workbook into rows, then into columns under a header
roles        finds each column's role, from its name (headers) and its cells (values)
skipping     takes out the rows that are not claims
files        finds each claim's attachments
claims       reads the columns (amounts, date_columns, details) into claims
load         runs these steps
"""

from auditcore.packet.load import load_packet, loading_packet
from auditcore.packet.workspace import input_stamp, inputs_folder

__all__ = ["input_stamp", "inputs_folder", "load_packet", "loading_packet"]
