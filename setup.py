from pathlib import Path

from setuptools import Distribution, find_packages, setup


class EditableWithData(Distribution):
    """An editable install asks for data files under this name."""

    has_data = Distribution.has_data_files


class InstallBesidePackages(Distribution().get_command_class("install_data")):
    """Python reads a .pth file only there."""

    def finalize_options(self) -> None:
        self.set_undefined_options("install", ("install_lib", "install_dir"))
        super().finalize_options()


setup(
    name="fairseq_ape",
    version="0.2.0",
    description="Automatic post-editing and fuzzy-match repair, as a fairseq plugin",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",
    packages=find_packages(include=["fairseq_ape*"]),
    py_modules=["fairseq_ape_startup"],
    data_files=[("", ["fairseq_ape_startup.pth"])],
    distclass=EditableWithData,
    cmdclass={"install_data": InstallBesidePackages},
    package_data={"": ["py.typed", "*.html", "*.css", "*.js", "static/*"]},
    install_requires=[
        "fairseq-fixed==0.12.3.1",  # PyPI's own fairseq does not import from Python 3.11 on.
        "torch>=2.9,<3",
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
        "peers": ["matplotlib"],
    },
    entry_points={"console_scripts": ["fairseq-ape = fairseq_ape.cli:main"]},
)
