libfieldlens_a_SOURCES += \
	src/tokenize/encoder.h \
	src/tokenize/hub.h \
	src/tokenize/tokenizer.h
