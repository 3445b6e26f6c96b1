import pytest
import torch

from fairseq_ape.nn import precision


def product_type(weight, enabled=True):
    with precision.mixed_precision(weight, enabled):
        return (weight @ weight).dtype


@pytest.mark.parametrize(
    ("has_bfloat16", "stored", "enabled", "computed"),
    [
        (True, torch.float32, True, torch.bfloat16),
        (False, torch.float32, True, torch.float32),
        (True, torch.float32, False, torch.float32),
        (True, torch.float16, True, torch.float16),
    ],
)
def test_bfloat16_is_used_only_where_it_suits(monkeypatch, has_bfloat16, stored, enabled, computed):
    monkeypatch.setattr(precision, "_has_bfloat16", lambda device: has_bfloat16)
    assert product_type(torch.ones(2, 2, dtype=stored), enabled) == computed


def test_the_users_own_autocast_is_kept():
    with torch.autocast("cpu", torch.float16):
        assert product_type(torch.ones(2, 2)) == torch.float16
