"""A receipt's total: candidates from each layout of its figures, scored from one table of witnesses."""
