"""What an action asks the reviewer, one dialog after another, and hands to the review."""
