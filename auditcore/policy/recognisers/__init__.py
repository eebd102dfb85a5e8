"""Small recognisers. Each takes one statement in its context and yields what it makes of it."""
