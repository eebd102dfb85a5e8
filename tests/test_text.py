from auditcore.text import person_key


def test_a_name_is_one_person_however_it_is_ordered():
    assert person_key("OKAFOR, Dána") == person_key("Dana Okafor")
    assert person_key("Dana Okafor") != person_key("Dan Okafor")
