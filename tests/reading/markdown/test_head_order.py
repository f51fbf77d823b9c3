from anypage.reading.markdown import read_markdown


def test_a_plain_line_between_kicker_and_title_is_the_lead_in():
    content = read_markdown("Award {.kicker}\n\ngiven to\n\n# Ana Ruiz\n\nWith thanks.").content
    assert (content.lead_in, content.title) == ("given to", "Ana Ruiz")
    assert [item.text for block in content.blocks for item in block.items] == ["With thanks."]


def test_a_subtitle_stays_below_the_plain_line_above_it():
    content = read_markdown("# Ana\n\nRuiz\n\nSteward {.subtitle}").content
    assert (content.subtitle, content.blocks) == ("Ruiz\nSteward", ())
