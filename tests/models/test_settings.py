from argparse import ArgumentParser

import pytest

from anypage.cli.model_options import add_model_options, model_settings
from anypage.core.errors import InputError
from anypage.models import ModelSettings
from anypage.models.stamp import FILE_NAME, Stamp, read_stamp, write_stamp


def settings(line):
    parser = ArgumentParser()
    add_model_options(parser)
    return model_settings(parser.parse_args(line.split()))


def test_no_model_is_the_default():
    assert settings("") is None


def test_a_name_alone_names_no_server():
    assert settings("--model gpt-6.2-sol") == ModelSettings(
        "gpt-6.2-sol", base_url=None, mode="html"
    )


def test_flags_win_over_variables(monkeypatch):
    monkeypatch.setenv("ANYPAGE_MODEL", "from-variable")
    monkeypatch.setenv("ANYPAGE_BEST_OF", "4")
    monkeypatch.setenv("ANYPAGE_TEMPERATURE", "0.5")
    found = settings("--temperature 0 --no-fit --timeout 9")
    assert found == ModelSettings("from-variable", best_of=4, temperature=0, fit=False, timeout_s=9)
    assert ModelSettings.resolve(model="") is None


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("--model m --best-of 0", "--best-of"),
        ("--model m --timeout 0", "--timeout"),
        ("--model m --base-url localhost:8000", "http://"),
        ("--model hf:", "hf:FOLDER"),
        ("--mode outline", "--model"),
    ],
)
def test_a_bad_setting_is_named(line, named):
    with pytest.raises(InputError, match=named):
        settings(line)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("ANYPAGE_RETRIES", "many")
    with pytest.raises(InputError, match="ANYPAGE_RETRIES"):
        settings("--model m")


def test_printed_settings_hold_no_password():
    assert "hunter2" not in repr(ModelSettings("m", "http://me:hunter2@127.0.0.1/v1"))


def test_a_stamp_reads_back_and_a_newer_one_is_refused(tmp_path):
    assert read_stamp(tmp_path) is None
    write_stamp(tmp_path, Stamp("bare", ("compose",)))
    assert read_stamp(tmp_path) == Stamp("bare", ("compose",))
    (tmp_path / FILE_NAME).write_text('{"format": 2}')
    with pytest.raises(InputError, match="upgrade"):
        read_stamp(tmp_path)
