"""Runs the checks in the contract's order; the only place where amounts are combined."""
