"""How policies word their rules: the tags, phrases and subjects from which each kind's patterns are built.

text ─▶ tagging, figures ─▶ spans ─▶ phrases ─▶ (a kind's patterns) ─▶ proposals
"""
