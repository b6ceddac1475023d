dist_pkgdata_DATA = data/reviews.csv data/chats.jsonl data/entities.conll data/answers.jsonl \
	data/sharegpt.jsonl data/prompts.yaml data/task.yaml data/chat.jinja data/vocab.txt
EXTRA_DIST += data/make_samples.py data/make_vocabulary.py

# The built-in tokenizer's vocabulary, as a C string.
nodist_libfieldlens_a_SOURCES += data/vocabulary.c
CLEANFILES += data/vocabulary.c
data/vocabulary.c: data/vocab.txt
	$(AM_V_GEN)$(MKDIR_P) data && { \
	    echo 'extern const char fl_builtin_vocabulary[];'; \
	    echo 'const char fl_builtin_vocabulary[] ='; \
	    sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $(srcdir)/data/vocab.txt; \
	    echo ';'; } >$@
