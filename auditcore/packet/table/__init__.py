"""A file as sheets of text, and a sheet as columns under a header."""
