import pytest

from anypage.core.errors import InputError
from anypage.core.run_folder import LocalFiles, RunFolder


@pytest.fixture
def opened(tmp_path):
    return lambda settings, **options: RunFolder(LocalFiles(tmp_path / "run"), settings, **options)


def test_nothing_is_written_until_it_begins_and_a_summary_is_found_again(opened, tmp_path):
    run = opened({"sizes": (1, 2)})
    assert not (tmp_path / "run").exists()
    run.begin()
    assert opened({"sizes": (1, 2)}).summary is None
    run.finish({"rows": (3,)})
    again = opened({"sizes": (1, 2)})
    assert (again.changes, again.summary) == ([], {"rows": [3]})


def test_every_changed_setting_is_named(opened):
    opened({"seed": 0, "max_tokens": 5}).begin()
    with pytest.raises(InputError, match="seed was 0 and is now 1; max-tokens was 5 and is now 6"):
        opened({"seed": 1, "max_tokens": 6}).refuse_changes()


def test_a_new_option_is_a_change_only_if_it_leaves_its_default(opened):
    opened({"seed": 0}).begin()
    assert not opened({"seed": 0, "new": 1}, defaults={"new": 1}).changes
    assert opened({"seed": 0, "new": 2}, defaults={"new": 1}).changes


def test_settings_that_join_later_are_held_to_afterwards(opened):
    opened({"system a": 1}).begin()
    opened({"system b": 2}).begin()
    assert opened({"system a": 3}).changes and opened({"system b": 3}).changes


def test_a_restart_that_is_cut_short_cannot_be_resumed(opened):
    opened({"seed": 0}).finish({"rows": 1})
    opened({"seed": 1}).forget()
    assert opened({"seed": 0}).changes and opened({"seed": 1}).changes


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("notes.txt", "mine", "holds other files"),
        ("run.json", '{"miles": 3}', "not a run of anypage"),
        ("run.json", "[1", "not a run of anypage"),
        ("run.json", '{"format_version": 99}', "upgrade anypage"),
    ],
)
def test_other_peoples_files_and_later_formats_are_refused(opened, tmp_path, name, text, message):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / name).write_text(text)
    with pytest.raises(InputError, match=message):
        opened({})
