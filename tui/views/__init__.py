"""Verdicts and attachments as rows of text. Nothing here changes anything."""
