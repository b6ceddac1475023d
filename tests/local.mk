# A unit test is tests/unit/test_NAME.c, and one line of UNIT_TESTS. It links without curses.
LDADD = $(ENGINE_LIBS) $(CMOCKA_LIBS)
UNIT_TESTS = \
	tests/unit/test_arrays \
	tests/unit/test_csv \
	tests/unit/test_duplicates \
	tests/unit/test_examples \
	tests/unit/test_options \
	tests/unit/test_parallel \
	tests/unit/test_placer \
	tests/unit/test_previews \
	tests/unit/test_scan \
	tests/unit/test_shapes \
	tests/unit/test_split \
	tests/unit/test_splitters \
	tests/unit/test_stream \
	tests/unit/test_trie \
	tests/unit/test_values \
	tests/unit/test_word_cache

check_PROGRAMS += $(UNIT_TESTS) tests/screens/test_storm
tests_screens_test_storm_LDADD = libscreens.a $(LDADD) $(CURSES_LIBS)

noinst_PROGRAMS += tests/oracles/save_again tests/oracles/load_tasks
tests_oracles_save_again_LDADD = $(ENGINE_LIBS)
tests_oracles_load_tasks_LDADD = $(ENGINE_LIBS)

EXTRA_PROGRAMS = tests/fuzz/parsers
tests_fuzz_parsers_SOURCES = tests/fuzz/parsers.c tests/fuzz/rows.c tests/fuzz/rows.h \
	tests/fuzz/servers.c tests/fuzz/servers.h
tests_fuzz_parsers_LDADD = $(ENGINE_LIBS)
tests_fuzz_parsers_LDFLAGS = -fsanitize=fuzzer -Wl,--wrap=fl_http_send

# Each .suite names a folder of tests for pytest.
TESTS += $(check_PROGRAMS) tests/commands/all.suite tests/screens/all.suite tests/remote/all.suite
TEST_EXTENSIONS = .suite
SUITE_LOG_COMPILER = $(SHELL) $(srcdir)/tests/run-suite
AM_TESTS_ENVIRONMENT = export FIELDLENS='$(abs_builddir)/fieldlens' PYTEST='$(PYTEST)' \
	FIELDLENS_SOURCE='$(abs_srcdir)' LC_ALL=C.UTF-8;

EXTRA_DIST += tests/run-suite tests/run-slurm $(srcdir)/tests/*.txt tests/unit/unit.h \
	tests/unit/pictures.h \
	tests/packages/run tests/packages/enter tests/packages/debian \
	tests/trainer/run tests/bench/run tests/fuzz/run $(srcdir)/tests/*/all.suite \
	$(srcdir)/tests/*.py $(srcdir)/tests/*/*.py $(srcdir)/tests/*/*/*.py tests/released
EXTRA_DIST += tests/python/run $(srcdir)/src/cli/python/fieldlens/*.py src/cli/python/fieldlens/py.typed
