# A unit test is tests/unit/test_NAME.c, and one line of UNIT_TESTS.
LDADD = tests/libsupport.a $(ENGINE_LIBS) $(CMOCKA_LIBS)

check_LIBRARIES += tests/libsupport.a
tests_libsupport_a_SOURCES = tests/support/support.c tests/support/support.h

UNIT_TESTS =
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)

AM_TESTS_ENVIRONMENT = export FIELDLENS='$(abs_builddir)/fieldlens' \
	FIELDLENS_SOURCE='$(abs_srcdir)' LC_ALL=C.UTF-8;
