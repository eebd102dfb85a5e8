import pytest

from auditcore.model.claims import Claim
from auditcore.policy import read_policy
from auditcore.rules.condition_facts import holds


@pytest.mark.parametrize(
    ("sentence", "cells", "expected"),
    [
        ("Hotels in London: £180 including VAT", {"city": "London, UK"}, True),
        ("Hotels in London: £180 including VAT", {"city": "Leeds"}, False),
        ("Hotels in London: £180", {"city": "UK"}, None),
        ("Hotels in London: £180", {}, None),
        ("Hotels outside London: £120", {"city": "Ludlow"}, True),
        ("Hotels in Bengaluru: ₹7,000", {"city": "Bangalore"}, True),
        ("Hotels in Europe: €130", {"city": "Munich"}, True),
        ("Hotels in Europe: €130", {"city": "Tokyo"}, False),
        ("Hotels in Europe: €130", {"city": "Ludlow"}, None),
        ("Hotels in major cities such as Paris: €200", {"city": "Rome"}, None),
        ("Hotels in Tier 1 cities: $300", {"city": "Boston"}, None),
        ("Hotels in Tier 1 cities: $300", {"others": ("Tier 1",)}, True),
        ("Hotels in Tier 1 cities: $300", {"others": ("Tier 2",)}, False),
        ("Hotels in all other cities: $200", {"city": "Boston"}, None),
        ("Hotels for interns: $300", {"others": ("Intern",)}, True),
        ("Hotels for interns: $300", {"others": ("Sales",)}, None),
        ("Hotels for directors in Paris: $300", {"others": ("Director",), "city": "Paris"}, True),
        ("Hotels for directors in Paris: $300", {"city": "Paris"}, None),
        ("Hotels for directors in Paris: $300", {"city": "Lyon"}, False),
        ("International hotels: $300", {"trip": "International"}, True),
        ("International hotels: $300", {"description": "Domestic trip"}, False),
        ("International hotels: $300", {"description": "Near the international airport"}, None),
        ("Dinner for 4 or more people: $200", {"attendees": 4}, True),
        ("Dinner for 4 or more people: $200", {"attendees": 3}, False),
        ("Dinner for 4 or more people: $200", {}, None),
        ("Wine is paid up to $20 only when with a client", {"description": "Customer dinner"}, True),
        ("Wine is paid up to $20 only when with a client", {"attendees": 1}, False),
    ],
)
def test_a_condition_is_decided_only_where_the_claim_shows_it(sentence, cells, expected):
    (rule,) = read_policy(sentence).rules
    assert holds(rule.condition, Claim(2, "R1", **cells)) is expected
