"""The two widgets that every view is drawn with."""
