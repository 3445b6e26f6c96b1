import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command takes none."""


def run(args: argparse.Namespace) -> None:
    print(Path(__file__).resolve().parents[1] / "plugin" / "fairseq_ape_user_dir")
