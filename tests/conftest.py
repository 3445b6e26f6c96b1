import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data, which is not part of the repository."""
    if not os.environ.get("FAIRSEQ_APE_DATA"):
        pytest.skip("FAIRSEQ_APE_DATA is not set")
    return Path(os.environ["FAIRSEQ_APE_DATA"]).resolve()
