"""The priced lines of a receipt: what was bought, for the checks on exclusions and nightly caps."""
