dist_doc_DATA = README.md $(srcdir)/doc/*.md
EXTRA_DIST += doc/make_pictures.py doc/screens.png

# The man page and the completions are made from the program's own tables.
noinst_PROGRAMS += doc/make_man_page doc/make_completions
doc_make_man_page_LDADD = libscreens.a $(ENGINE_LIBS) $(CURSES_LIBS)
doc_make_completions_LDADD = $(ENGINE_LIBS)

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
man1_MANS = doc/fieldlens.1
bash_DATA = doc/fieldlens
zsh_DATA = doc/_fieldlens
fish_DATA = doc/fieldlens.fish
CLEANFILES += $(man1_MANS) $(bash_DATA) $(zsh_DATA) $(fish_DATA)

doc/fieldlens.1: doc/make_man_page
	$(AM_V_GEN)doc/make_man_page >$@
doc/fieldlens: doc/make_completions
	$(AM_V_GEN)doc/make_completions bash >$@
doc/_fieldlens: doc/make_completions
	$(AM_V_GEN)doc/make_completions zsh >$@
doc/fieldlens.fish: doc/make_completions
	$(AM_V_GEN)doc/make_completions fish >$@
