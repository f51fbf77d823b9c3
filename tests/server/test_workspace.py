from anypage.server.studio.workspace import Turn, Workspace


def test_a_tabs_edits_take_effect_in_order_and_another_tabs_make_a_copy(tmp_path):
    space = Workspace(tmp_path)
    seen = space.save("start", "notice")
    space.save("one", "", seen, Turn("a", 1))
    space.save("three", "", seen, Turn("a", 3))  # the tab never heard of the first save
    space.save("two", "", seen, Turn("a", 2))
    space.save("other", "", seen, Turn("b", 1))
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert files == {"notice.html": "three", "notice-copy.html": "other"}


def test_a_change_made_outside_is_never_overwritten(tmp_path):
    space = Workspace(tmp_path)
    seen = space.save("one", "", space.save("start", "notice"), Turn("a", 1))
    (tmp_path / "notice.html").write_text("by hand")
    assert space.save("two", "", seen, Turn("a", 2)).name == "notice-copy"
    assert (tmp_path / "notice.html").read_text() == "by hand"
