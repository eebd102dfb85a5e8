"""The checks, one file a family. Each is a pure function of claims, receipt facts and rules."""
