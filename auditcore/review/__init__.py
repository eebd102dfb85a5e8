"""The reviewer's work on a packet: decisions, corrections, undo, and the history of what was paid."""
