"""What each column of a table means, and the claims that its rows make."""
