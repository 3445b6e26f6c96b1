#!/usr/bin/env bash
# Install KenLM into the Python environment that is on the path. It needs cmake and g++.
# The C++ that Cython wrote for its last release does not compile from Python 3.13 on, so it is written again.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

pip install --quiet --target tools cython
pip download --quiet --no-deps --no-binary kenlm kenlm==0.3.0
tar --extract --file kenlm-0.3.0.tar.gz
PYTHONPATH=tools python -m cython --cplus -2 kenlm-0.3.0/python/kenlm.pyx
pip install --quiet ./kenlm-0.3.0
