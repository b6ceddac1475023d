/* What a character becomes when it is normalized alone, as one number that is found once. */
#ifndef FL_AUDIT_FORMS_H
#define FL_AUDIT_FORMS_H

#include <stdatomic.h>

#include "base/str.h"

/* These forms mean the same in every table. Any other number but 0 is the table's own. */
enum { FL_SPACE_FORM = 4, FL_NEEDS_CONTEXT };

/* By code point, and 0 until the form is found. Threads may share it. */
typedef struct {
    _Atomic uint32_t forms[1 << 16];
} fl_form_table;

/* Gives the form of a character from its normalized text. */
typedef uint32_t fl_form_maker(fl_str normal);

uint32_t fl_find_character_form(uint32_t code, fl_form_maker *make);

/* Threads that find the same form at once store the same number. */
FL_INLINE uint32_t fl_character_form(fl_form_table *table, uint32_t code, fl_form_maker *make)
{
    if (code >= FL_COUNT(table->forms))
        return FL_NEEDS_CONTEXT;
    uint32_t form = atomic_load_explicit(&table->forms[code], memory_order_relaxed);
    if (FL_UNLIKELY(form == 0)) {
        form = fl_find_character_form(code, make);
        atomic_store_explicit(&table->forms[code], form, memory_order_relaxed);
    }
    return form;
}

#endif
