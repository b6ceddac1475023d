/* The UnicodeScripts pre-tokenizer, on Oniguruma's tables. */
#include <pthread.h>

#include "base/oniguruma.h"
#include "base/utf8.h"
#include "tokenize/pretokenizer.h"
#include "tokenize/tokenizer_internal.h"

/* The first three count as one. These are Unicode 9's, as `tokenizers` has them. */
static const char names[] =
    "Han Hiragana Katakana Latin Common Cyrillic Arabic Hangul Greek Inherited Devanagari Hebrew "
    "Thai Armenian Syriac Thaana Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam "
    "Sinhala Lao Tibetan Myanmar Georgian Ethiopic Cherokee Canadian_Aboriginal Ogham Runic Khmer "
    "Mongolian Bopomofo Yi Old_Italic Gothic Deseret Tagalog Hanunoo Buhid Tagbanwa Limbu Tai_Le "
    "Linear_B Ugaritic Shavian Osmanya Cypriot Braille Buginese Coptic New_Tai_Lue Glagolitic "
    "Tifinagh Syloti_Nagri Old_Persian Kharoshthi Balinese Cuneiform Phoenician Phags_Pa Nko "
    "Sundanese Lepcha Ol_Chiki Vai Saurashtra Kayah_Li Rejang Lycian Carian Lydian Cham Tai_Tham "
    "Tai_Viet Avestan Egyptian_Hieroglyphs Samaritan Lisu Bamum Javanese Meetei_Mayek "
    "Imperial_Aramaic Old_South_Arabian Inscriptional_Parthian Inscriptional_Pahlavi Old_Turkic "
    "Kaithi Batak Brahmi Mandaic Chakma Meroitic_Cursive Meroitic_Hieroglyphs Miao Sharada "
    "Sora_Sompeng Takri Caucasian_Albanian Bassa_Vah Duployan Elbasan Grantha Pahawh_Hmong Khojki "
    "Linear_A Mahajani Manichaean Mende_Kikakui Modi Mro Old_North_Arabian Nabataean Palmyrene "
    "Pau_Cin_Hau Old_Permic Psalter_Pahlavi Siddham Khudawadi Tirhuta Warang_Citi Ahom "
    "Anatolian_Hieroglyphs Hatran Multani Old_Hungarian SignWriting Adlam Bhaiksuki Marchen Newa "
    "Osage Tangut";

static OnigCtype scripts[160];
static size_t script_count;

static void look_up_names(void)
{
    fl_start_oniguruma();
    for (fl_str rest = fl_cstr(names), name; fl_str_next(&rest, ' ', &name);) {
        int type = ONIG_ENCODING_UTF8->property_name_to_ctype(
            ONIG_ENCODING_UTF8, (OnigUChar *)name.ptr, (OnigUChar *)name.ptr + name.len);
        if (type >= 0)
            scripts[script_count++] = (OnigCtype)type;
    }
}

/* FL_NONE for a character that goes with any script. */
static size_t script_of(uint32_t code)
{
    /* Four have moved to another script since, and one is taken as Han. */
    code = code == 0x589 || code == 0x61C   ? '1'
           : code == 0x953 || code == 0x954 ? 0x915
           : code == 0x30FC                 ? 0x4E00
                                            : code;
    for (size_t i = 0; i < script_count && tk_traits(code) & TK_SCRIPTED; i++)
        if (ONIG_ENCODING_UTF8->is_code_ctype(code, scripts[i]))
            return i < 3 ? 0 : i;
    return FL_NONE;
}

void tk_cut_by_script(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_up_names);
    size_t run = piece.len, current = FL_NONE;
    for (size_t at = 0, start = 0; at < piece.len; start = at) {
        size_t script = script_of(fl_utf8_next(tk_str(piece), &at));
        if (script == FL_NONE || script == current)
            continue;
        if (current != FL_NONE)
            tk_pass_on(self, encoder, tk_slice(piece, run, start));
        run = start;
        current = script;
    }
    tk_pass_on(self, encoder, tk_slice(piece, run, piece.len));
}
