"""What was paid: runs, drafts, balances and closed packets."""
