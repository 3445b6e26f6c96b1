#!/usr/bin/env bash
# Install KenLM with the `pip` on the path. It needs cmake and g++.
# The C++ that Cython wrote for its last release does not compile from Python 3.13 on, so it is written again.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

pip install --quiet cython
pip download --quiet --no-deps --no-binary kenlm kenlm==0.3.0
tar --extract --strip-components 1 --file kenlm-*.tar.gz
cython --cplus -2 python/kenlm.pyx
pip install --quiet .
