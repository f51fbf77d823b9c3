import json

import jsonschema
import pytest

from anypage.core.addresses import identified
from anypage.core.content_json import MAX_NESTING, from_json, schema, to_json
from anypage.core.errors import InputError
from tests.support.contents import arbitrary_content


def test_any_content_comes_back_and_meets_the_schema():
    validator = jsonschema.Draft202012Validator(schema())
    for seed in range(25):
        content = arbitrary_content(seed)
        assert from_json(to_json(content)) == identified(content)
        validator.validate(json.loads(to_json(content)))
    assert not validator.is_valid({"blocks": [{"role": "poem"}]})


def test_ids_are_filled_in_and_unstyled_runs_become_a_string():
    content = from_json(b'\xef\xbb\xbf{"title": [{"text": "A"}], "blocks": [{"role": "list"}]}')
    assert (content.title, content.blocks[0].id) == ("A", "b1")


def nested(depth):
    return '{"blocks": [{"role": "list", "items": [' + '{"items": [' * depth + "]}" * (depth + 2)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{"version": 2, "novelty": 1}', "upgrade anypage"),
        ('{"blocks": [{"role": "poem"}]}', r"poem.*blocks\[0\].role"),
        ('{"titel": "A"}', "titel"),
        ("{", "not JSON"),
        ('{"title": [{"text": "A", "link": " javascript:x"}]}', "link"),
        ('{"wishes": {"colors": ["red"]}}', "colour"),
        ('{"blocks": [{"role": "calendar", "month": "May"}]}', "2027-05"),
        pytest.param(nested(MAX_NESTING + 1), "levels", id="deep"),
        pytest.param(nested(5000), "levels", id="very deep"),
    ],
)
def test_bad_content_is_refused_with_its_cause(source, message):
    with pytest.raises(InputError, match=message):
        from_json(source)
