"""The day of purchase: each date on a receipt is a candidate, scored from one table of witnesses."""
