import pytest

from fairseq_ape.formats.triplets import SIDES, read_triplets


@pytest.fixture(scope="session")
def triplets(sample):
    return list(read_triplets(sample / "train"))


@pytest.fixture(scope="session")
def write_prefix():
    def write(prefix, triplets):
        for side in SIDES:
            lines = "".join(f"{getattr(triplet, side)}\n" for triplet in triplets)
            prefix.with_suffix(f".{side}").write_text(lines, encoding="utf-8")
        return prefix

    return write


@pytest.fixture(scope="session")
def model_2(stored_model):
    """A small model folder of format 2, trained on the sample. Every release must open it as it is."""
    return stored_model.with_name("model-2")


@pytest.fixture(scope="session", params=["model-1", "model-2"])
def model_of_each_format(request, stored_model):
    return stored_model.with_name(request.param)
