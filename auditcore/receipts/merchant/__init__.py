"""The seller: names from all over a receipt are candidates, scored from one table of witnesses."""
