"""From a policy's text to its passages, each with the headings and lead-ins above it.

markdown-it finds the headings, lists and tables. Policies are only loosely Markdown, so the lines of its
paragraphs are then searched for what it does not know: "(a)" and "2.1" make lists, and capitals headings.
"""
