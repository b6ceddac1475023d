libfieldlens_a_SOURCES += \
	src/formats/xlsx/dates.c \
	src/formats/xlsx/dates.h \
	src/formats/xlsx/read.c \
	src/formats/xlsx/sheet.c \
	src/formats/xlsx/sheet.h \
	src/formats/xlsx/sheet_rows.c \
	src/formats/xlsx/sheet_rows.h \
	src/formats/xlsx/workbook.c \
	src/formats/xlsx/workbook.h \
	src/formats/xlsx/xml.c \
	src/formats/xlsx/xml.h
