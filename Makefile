PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALL = .venv/bin/pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt

.PHONY: demo test lint benchmark gpu-check

demo: .venv/base.installed
	examples/demo.sh work/demo

test: .venv/test.installed .venv/kenlm.installed
	.venv/bin/pytest -q -rfEs -n 2 --dist loadgroup

lint: .venv/test.installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# make benchmark DATA=folder
benchmark: .venv/peers.installed
	.venv/bin/python -m benchmarks $(DATA)

gpu-check: .venv/test.installed
	.venv/bin/python -m benchmarks.gpu_check

.venv/bin/pip:
	$(PYTHON) -m venv .venv

# fairseq is compiled against torch. In isolation, pip would fetch a second copy of torch for that.
.venv/fairseq.installed: constraints.txt | .venv/bin/pip
	$(INSTALL) cython numpy setuptools torch
	$(INSTALL) --no-build-isolation fairseq-fixed
	touch $@

.venv/base.installed: setup.py .venv/fairseq.installed
	$(INSTALL) --editable .
	touch $@

.venv/test.installed: setup.py .venv/fairseq.installed
	$(INSTALL) --editable '.[dev,pretrained,serve]'
	touch $@ .venv/base.installed

# KenLM is compiled as it is installed.
.venv/kenlm.installed: | .venv/bin/pip
ifneq ($(and $(shell command -v cmake),$(shell command -v g++)),)
	scripts/install-kenlm.sh
	touch $@
else
	@echo "KenLM's tests will be skipped. On Debian or Ubuntu: apt-get install cmake g++"
endif

.venv/peers.installed: .venv/test.installed
	$(INSTALL) --editable '.[peers]'
	touch $@
