import pytest

GRU = (
    "--arch",
    "ape_gru",
    "--embed-dim",
    24,
    "--encoder-dim",
    16,
    "--decoder-dim",
    32,
    "--attention-dim",
    16,
)
MODELS = {
    "src": (*GRU, "--encoders", "src"),
    "mt": (*GRU, "--encoders", "mt", "--criterion", "label_smoothed_cross_entropy", "--label-smoothing", 0.1),
    "tsl": (*GRU, "--encoders", "src+mt", "--criterion", "tsl"),
    "edit": ("--arch", "ape_edit", "--criterion", "ape_edit", "--embed-dim", 16, "--hidden-dim", 32),
}


class Fairseq:
    """fairseq's own commands on one data folder, in fresh processes."""

    def __init__(self, shell, data):
        self.shell, self.data = shell, data
        self.user_dir = shell("fairseq-ape", "user-dir").stdout.strip()

    def run(self, verb, *arguments, **options):
        plugin = "--user-dir", self.user_dir, "--task", "ape", "--cpu", "--num-workers", 0
        return self.shell(f"fairseq-{verb}", self.data, *plugin, *arguments, **options)

    def train(self, folder, kind, *arguments, updates=60, **options):
        settings = (
            "--optimizer fused_adamw --lr 0.02 --lr-scheduler timed --warmup-updates 5 --max-tokens 600"
        )
        saving = "--max-update", updates, "--no-epoch-checkpoints", "--save-dir", folder
        return self.run("train", *settings.split(), *MODELS[kind], *saving, *arguments, **options)


@pytest.fixture(scope="session")
def prepare(shell):
    def run(folder, prefix, *options):
        splits = "--train", f"{prefix}/train", "--valid", f"{prefix}/dev", "--test", f"{prefix}/test"
        shell("fairseq-ape", "prepare", *splits, "--out", folder, *options)
        return Fairseq(shell, folder)

    return run


@pytest.fixture(scope="session")
def fairseq(prepare, sample, tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("data"), sample)


@pytest.fixture(scope="session")
def checkpoints(fairseq, tmp_path_factory):
    """A briefly trained checkpoint of each kind."""
    folder = tmp_path_factory.mktemp("checkpoints")
    for kind in MODELS:
        fairseq.train(folder / kind, kind)
    return {kind: folder / kind / "checkpoint_last.pt" for kind in MODELS}
