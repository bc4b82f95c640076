"""A missing extra gives a command that installs it from where Accord came from."""

import json
from importlib import metadata

import pytest

from accord.core.errors import InputError
from accord.core.extras import require

GIT = {"url": "https://example.org/accord", "vcs_info": {"vcs": "git", "commit_id": "1f2e"}}


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        ({"url": "file:///my%20code/accord", "dir_info": {}}, "/my code/accord[llm]"),
        ({"url": "file:///accord.whl", "archive_info": {}}, "accord[llm] @ file:///accord.whl"),
        (GIT, "accord[llm] @ git+https://example.org/accord@1f2e"),
        ({}, "path/to/accord[llm]"),
    ],
)
def test_the_command_names_the_origin(origin, requirement, tmp_path, monkeypatch):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    with pytest.raises(InputError) as refusal:
        require("no_such_module", "llm")
    assert str(refusal.value).endswith(f'pip install "{requirement}"')
