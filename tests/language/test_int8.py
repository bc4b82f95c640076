import pytest
import torch

import accord
from accord.language.backends.int8 import Int8Linear


@pytest.mark.skipif(not torch.cpu._is_vnni_supported(), reason="this processor has no VNNI")
@pytest.mark.parametrize("width", [256, 96])
def test_products_survive_a_feature_that_is_far_larger_than_the_rest(width):
    torch.manual_seed(0)
    linear, features = torch.nn.Linear(width, 100), torch.randn(1, 5, width)
    features[..., 3], features[0, 4] = 50, 0
    with torch.inference_mode():
        linear.weight[:, 3] = 0
        expected, layer = linear(features), Int8Linear(linear)
        found = layer(features)
        assert torch.equal(layer(features[:, :1]), found[:, :1])
    # Rounded as they are, the others would be 11% out.
    assert (found - expected).norm() < 0.05 * expected.norm()


def test_a_processor_that_would_overflow_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: False)
    with pytest.raises(accord.InputError, match=r"needs a processor .* Write hf:some/model"):
        accord.ask("Why?", model="hf-int8:some/model")
