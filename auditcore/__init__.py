"""Audit a reimbursement packet without a screen."""
