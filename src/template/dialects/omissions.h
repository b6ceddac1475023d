/* Finds the parts of a conversation that its template leaves out of the text, or garbles. */
#ifndef FL_TEMPLATE_DIALECTS_OMISSIONS_H
#define FL_TEMPLATE_DIALECTS_OMISSIONS_H

#include "template/dialects/transcript.h"

/* `source` is the template's. Renders nothing. */
void fl_remark_on_omissions(const fl_transcriber *transcriber, const fl_transcript *whole,
                            const fl_conversation *conversation, fl_str source,
                            fl_remarks *remarks);

#endif
