# The steps that .ci/run takes after the tests, side by side. The longest come first.
SHELL = /bin/bash
.SHELLFLAGS = -euo pipefail -c
.ONESHELL:
.SILENT:
STEPS = tidy asan tsan oracles python fuzz conformance late linters
.PHONY: all $(STEPS)
all: $(STEPS)

DONE = echo "== $@: $$SECONDS s"
# Each build is a make of its own, with its own jobs.
ALONE = unset MAKEFLAGS MAKELEVEL MFLAGS

# On the portable paths, which the plain build does not take. Its random pipelines are others too.
asan:
	$(ALONE)
	export FIELDLENS_PIPELINES=100-125
	.ci/check-with build-asan CPPFLAGS=-DFL_PORTABLE \
	    CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
	$(DONE)

# TSan cannot map its shadow memory under some kernels' address randomization.
tsan:
	$(ALONE)
	export FIELDLENS_PIPELINES=15 FIELDLENS_TESTS=$$THREADED_TESTS
	setarch --addr-no-randomize .ci/check-with build-tsan CFLAGS='-O1 -g -fsanitize=thread'
	$(DONE)

# The screens whose keys act on the answers of queries, with those answers late.
late:
	cc -D_GNU_SOURCE -shared -fPIC -o build/late.so .ci/late.c
	LD_PRELOAD=$$PWD/build/late.so "$$PYTHON" -m pytest -q -p no:cacheprovider \
	    tests/screens/test_{comparing,drilling,mending,tasks}.py
	$(DONE)

tidy:
	git ls-files '*.c' | xargs -P "$$(nproc)" -n 1 .ci/tidy
	$(DONE)

oracles:
	FIELDLENS=$$PWD/build/fieldlens "$$PYTHON" -m pytest -q -p no:cacheprovider -n 2 --dist loadfile tests/oracles
	$(DONE)

python:
	TORCH_PREFIX=$$CI_CACHE/torch tests/python/run -n 2 --dist loadfile
	$(DONE)

fuzz:
	$(ALONE)
	tests/fuzz/run 2
	$(DONE)

linters:
	git ls-files '*.[ch]' | xargs clang-format --dry-run --Werror
	git grep -lE '^#!/bin/(ba)?sh' | xargs shellcheck
	"$$PYTHON" -m ruff check
	"$$PYTHON" -m ruff format --check
	"$$PYTHON" -m mypy --strict data doc src/package tests/compare.py
	$(DONE)

conformance:
	$(ALONE)
	.ci/conformance
	$(DONE)
