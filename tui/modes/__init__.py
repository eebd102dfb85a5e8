"""What the keys mean. The topmost mode gets each key as it arrives, so that typing ahead is safe."""
