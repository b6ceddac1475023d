"""The screens under a locale that the system lacks, as when ssh passes on the user's own."""

import pytest


@pytest.mark.parametrize("settings", ["LC_ALL=xx_XX.UTF-8", "LC_ALL= LC_CTYPE= LANG=xx_XX.UTF-8"])
def test_a_missing_locale_still_draws_utf8(fl, term, settings):
    source = fl.write("a.jsonl", [{"text": "déjà 映画"}])
    term.start(source, before=f"env {settings}").see("déjà 映画", "─")
