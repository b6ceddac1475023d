# One non-recursive build. Each part lists its own files in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -DFL_DATA_DIR='"$(pkgdatadir)"' -DFL_SOURCE_DATA_DIR='"$(abs_srcdir)/data"' \
	-I$(srcdir)/src -I$(srcdir) \
	$(CJSON_CFLAGS) $(UTF8PROC_CFLAGS) $(YAML_CFLAGS) $(ZLIB_CFLAGS) $(ZSTD_CFLAGS) \
	$(LZMA_CFLAGS) $(ZIP_CFLAGS) $(EXPAT_CFLAGS) \
	$(SNAPPY_CFLAGS) $(LZ4_CFLAGS) $(BROTLI_CFLAGS) $(XXHASH_CFLAGS) \
	$(CRYPTO_CFLAGS) $(ONIG_CFLAGS) $(CURL_CFLAGS) $(CURSES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla $(WERROR)
ARFLAGS = cr

# The engine links without curses.
ENGINE_LIBS = libfieldlens.a -lcsv $(CJSON_LIBS) $(UTF8PROC_LIBS) $(YAML_LIBS) $(ZLIB_LIBS) \
	$(ZSTD_LIBS) $(SNAPPY_LIBS) $(LZ4_LIBS) $(BROTLI_LIBS) $(XXHASH_LIBS) \
	-lbz2 $(LZMA_LIBS) $(ZIP_LIBS) $(EXPAT_LIBS) $(CRYPTO_LIBS) $(ONIG_LIBS) -ljpeg -lpng -ldl -lm

noinst_LIBRARIES = libfieldlens.a
libfieldlens_a_SOURCES =
nodist_libfieldlens_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = bootstrap ruff.toml

include src/base/local.mk
include src/value/local.mk
include src/io/local.mk
include src/formats/local.mk
include src/dataset/local.mk
include src/template/local.mk
include src/tokenize/local.mk
include src/example/local.mk
include src/split/local.mk
include src/recipe/local.mk
include src/audit/local.mk
include src/batch/local.mk
include src/tabular/local.mk
include src/patch/local.mk
include src/stream/local.mk
include src/stage/local.mk
include src/pipeline/local.mk
include src/inspect/local.mk
include src/export/local.mk
include src/shard/local.mk
include src/cli/local.mk
include ui/local.mk
include data/local.mk
include doc/local.mk
include tests/local.mk

# For machines without our libraries: see doc/install.md.
EXTRA_DIST += src/package/build src/package/pack.py
.PHONY: wheel bundle package-build
package-build:
	$(srcdir)/src/package/build package
wheel bundle: package-build
	python3 -B $(srcdir)/src/package/pack.py $@ package $(VERSION)
clean-local:
	rm -rf package $(distdir)-*.whl $(distdir)-linux-*.tar.gz
