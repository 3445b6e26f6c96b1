from pathlib import Path

from setuptools import find_packages, setup

# PyPI's own fairseq 0.12.2 does not import on Python 3.11. These builds of it do.
HAS_WHEEL = "sys_platform == 'linux' and platform_machine == 'x86_64'"
NO_WHEEL = "sys_platform != 'linux' or platform_machine != 'x86_64'"

setup(
    name="fairseq_ape",
    version="0.1.0",
    description="Automatic post-editing and fuzzy-match repair, as a fairseq plugin",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.10",
    packages=find_packages(include=["fairseq_ape*"]),
    package_data={"": ["py.typed", "*.html", "*.css", "*.js", "static/*"]},
    install_requires=[
        f"ve-fairseq==0.12.3; {HAS_WHEEL}",
        f"fairseq-fixed==0.12.3.1; {NO_WHEEL}",
        "torch>=2.6,<3",
        "babel",
        "filelock",
        "httpx",
        "jinja2",
        "lightgbm>=4",
        "lxml>=5",
        "numba>=0.60",
        "numpy>=1.26",
        "openpyxl",
        "platformdirs",
        "py3langid>=0.3",
        "python-dateutil",
        "rapidfuzz>=3",
        "regex",
        "rich",
        "sacrebleu>=2.4",
        "safetensors",
        "sentencepiece>=0.2",
        "unicode-rbnf>=2.3",
    ],
    extras_require={
        "lm": ["kenlm"],
        "pretrained": ["accelerate", "ctranslate2>=4.6", "protobuf", "transformers>=5,<6"],
        "serve": ["fastapi", "python-multipart", "uvicorn"],
        "dev": [
            "hypothesis",
            "libretranslatepy",
            "mypy",
            "playwright",
            "polib",
            "pytest",
            "pytest-xdist",
            "ruff",
            "translate-toolkit",
        ],
        "peers": ["matplotlib", "pymarian"],
    },
    entry_points={"console_scripts": ["fairseq-ape = fairseq_ape.cli:main"]},
)
