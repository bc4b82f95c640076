import re

import pytest

import accord
from accord.core import registry
from accord.core.seeds import derive_seed


def test_a_users_class_takes_parameters():
    assert accord.negotiator("tests.scripted:Dice").floor == 1
    assert accord.negotiator("tests.scripted:Dice:floor=2.5").floor == 2.5
    assert accord.load("tests.scripted:TableDomain").name == "table"


def test_an_entry_point_adds_a_name(tmp_path, monkeypatch):
    info = tmp_path / "plugin-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[accord.negotiators]\ndice = tests.scripted:Dice\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry._plugins.cache_clear()
    try:
        assert accord.negotiator("dice:floor=3").floor == 3
    finally:
        registry._plugins.cache_clear()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("tomm", "Did you mean 'tom'?"),
        ("tom:ordr=2", "'ordr' is unknown. Did you mean 'order'?"),
        ("tom:order=-1", "order: should be greater than or equal to 0"),
        ("tom:order=two", "order: should be a valid integer"),
        ("tom:learning_speed=nan", "learning_speed: should be a finite number"),
        ("tom:2", "not of the form key=value"),
        ("tom:shortcut", "write parameters as tom:key=value"),
        ("tom:order=1,order=2", "order is given twice"),
        ("", "has no name"),
        ("nowhere.module:Agent", "No module named 'nowhere'"),
        ("tests.scripted:Dize", "has no class 'Dize'"),
        ("tests.scripted:TableDomain", "subclass accord.Negotiator"),
        ("accord:Negotiator", "define act"),
    ],
)
def test_a_bad_spec_names_the_cause(spec, message):
    with pytest.raises(accord.InputError, match=re.escape(message)):
        accord.negotiator(spec)


def test_a_missing_file_is_not_taken_for_a_name():
    with pytest.raises(accord.InputError, match=r"game\.toml: no such file"):
        accord.load("game.toml")


def test_seeds_differ_by_label_and_refuse_none():
    assert len({derive_seed(seed, "seat", seat) for seed in range(9) for seat in range(9)}) == 81
    with pytest.raises(accord.InputError, match="whole number"):
        derive_seed(None)


def test_every_exported_name_loads():
    assert all(getattr(accord, name) is not None for name in accord.__all__)
