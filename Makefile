PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALL = .venv/bin/pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt --editable

.PHONY: demo test lint benchmark gpu-check

demo: .venv/base.installed
	examples/demo.sh work/demo

test: .venv/lm.installed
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

.venv/base.installed: setup.py constraints.txt | .venv/bin/pip
	$(INSTALL) .
	touch $@

.venv/test.installed: setup.py constraints.txt | .venv/bin/pip
	$(INSTALL) '.[dev,pretrained,serve]'
	touch $@ .venv/base.installed

# KenLM is compiled as it is installed.
.venv/lm.installed: .venv/test.installed
ifneq ($(and $(shell command -v cmake),$(shell command -v g++)),)
	scripts/install-kenlm.sh
	touch $@
else
	@echo "KenLM's tests will be skipped. On Debian or Ubuntu: apt-get install cmake g++"
endif

.venv/peers.installed: .venv/test.installed
	$(INSTALL) '.[peers]'
	touch $@
