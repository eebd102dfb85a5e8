"""From a policy's text to its passages, and from a passage to the statements that it makes.

Policies are only loosely Markdown: "(a)" and "2.1" make lists, capitals make headings, and indented text is
prose. A CommonMark parser sees none of that, so the lines are read here.
"""
