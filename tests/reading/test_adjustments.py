from anypage.reading.adjustments import asked_totals, is_adjustment


def test_a_tax_that_prices_exclude_is_added_at_the_rate_that_follows():
    words = "All prices exclude VAT, so add 20%."
    assert is_adjustment(words)
    assert [(item.label, item.kind) for item in asked_totals([words])] == [("VAT 20%", "tax")]


def test_a_surcharge_for_something_excluded_is_no_tax():
    assert not is_adjustment("Prices exclude delivery, add 5%.")
