AC_INIT([fieldlens], [0.2.0])
AC_CONFIG_SRCDIR([src/base/common.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG

# Every missing package is named at once, by its Debian name.
missing=
test -n "$PKG_CONFIG" || missing=" pkg-config"

dnl FL_NEED(VARIABLE, pkg-config module, Debian package)
AC_DEFUN([FL_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])

FL_NEED([CURSES], [ncursesw], [libncurses-dev])
FL_NEED([CJSON], [libcjson], [libcjson-dev])
FL_NEED([UTF8PROC], [libutf8proc], [libutf8proc-dev])
FL_NEED([YAML], [yaml-0.1], [libyaml-dev])
FL_NEED([ZLIB], [zlib], [zlib1g-dev])
FL_NEED([ZSTD], [libzstd], [libzstd-dev])
FL_NEED([LZMA], [liblzma], [liblzma-dev])
FL_NEED([ZIP], [libzip], [libzip-dev])
FL_NEED([EXPAT], [expat], [libexpat1-dev])
FL_NEED([SNAPPY], [snappy], [libsnappy-dev])
FL_NEED([LZ4], [liblz4], [liblz4-dev])
FL_NEED([BROTLI], [libbrotlidec], [libbrotli-dev])
FL_NEED([XXHASH], [libxxhash], [libxxhash-dev])
FL_NEED([CRYPTO], [libcrypto], [libssl-dev])
FL_NEED([CURL], [libcurl], [libcurl4-openssl-dev])
FL_NEED([ONIG], [oniguruma], [libonig-dev])
AC_CHECK_HEADER([csv.h], [], [missing="$missing libcsv-dev"])
AC_CHECK_HEADER([bzlib.h], [], [missing="$missing libbz2-dev"])
AC_CHECK_HEADER([jpeglib.h], [], [missing="$missing libjpeg-dev"])
AC_CHECK_HEADER([png.h], [], [missing="$missing libpng-dev"])

AS_IF([test -n "$missing"],
      [AC_MSG_ERROR([these packages are missing (Debian's names):$missing
As root, ./bootstrap installs them. If they are elsewhere, set PKG_CONFIG_PATH, CPPFLAGS and LDFLAGS.])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_WARN([`make check' needs the package libcmocka-dev])])

AC_CHECK_PROGS([PYTEST], [pytest-3 pytest])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
