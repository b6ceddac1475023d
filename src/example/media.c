#include "example/media.h"

#include "example/headers.h"
#include "template/dialects/messages.h"

/* Each gives 0 for a number that runs past the end. */
static uint64_t little(fl_str bytes, size_t at, size_t size)
{
    return at + size <= bytes.len ? fl_str_word(fl_str_slice(bytes, at, at + size)) : 0;
}

static uint64_t big(fl_str bytes, size_t at, size_t size)
{
    return __builtin_bswap64(little(bytes, at, size)) >> (64 - 8 * size);
}

static bool has_at(fl_str bytes, size_t at, const char *sign)
{
    return at < bytes.len && fl_str_starts(fl_str_from(bytes, at), fl_cstr(sign));
}

static void set_length(fl_media *media, uint64_t amount, uint64_t a_second)
{
    media->seconds = a_second ? (double)amount / (double)a_second : 0;
}

static void measure_gif(fl_media *media)
{
    media->width = (uint32_t)little(media->bytes, 6, 2);
    media->height = (uint32_t)little(media->bytes, 8, 2);
}

static void measure_wav(fl_media *media)
{
    enum { MOST_CHUNKS = 64 };
    fl_str bytes = media->bytes;
    uint64_t bytes_a_second = 0;
    for (size_t at = 12, i = 0; at + 8 <= bytes.len && i < MOST_CHUNKS; i++) {
        size_t size = FL_MIN(little(bytes, at + 4, 4), bytes.len - at - 8);
        if (has_at(bytes, at, "fmt ")) {
            media->channels = (uint32_t)little(bytes, at + 10, 2);
            media->rate = (uint32_t)little(bytes, at + 12, 4);
            bytes_a_second = little(bytes, at + 16, 4);
        } else if (has_at(bytes, at, "data")) {
            set_length(media, size, bytes_a_second);
        }
        at += 8 + size + size % 2;
    }
}

static void measure_flac(fl_media *media)
{
    /* 20 bits of rate, 3 of channels less one, 5 of depth and 36 of samples. */
    uint64_t packed = big(media->bytes, 18, 8);
    media->rate = (uint32_t)(packed >> 44);
    media->channels = media->rate ? (uint32_t)(packed >> 41 & 7) + 1 : 0;
    set_length(media, packed & (((uint64_t)1 << 36) - 1), media->rate);
}

/* The last page says how many samples there are. */
static void measure_ogg(fl_media *media)
{
    enum { PACKET = 28, LARGEST_PAGE = 65307, OPUS_RATE = 48000 };
    fl_str bytes = media->bytes;
    bool is_opus = has_at(bytes, PACKET, "OpusHead");
    if (!is_opus && !has_at(bytes, PACKET + 1, "vorbis"))
        return;
    media->channels = (uint32_t)little(bytes, PACKET + (is_opus ? 9 : 11), 1);
    media->rate = (uint32_t)little(bytes, PACKET + 12, 4);
    uint64_t samples = 0, skipped = is_opus ? little(bytes, PACKET + 10, 2) : 0;
    for (size_t at = bytes.len - FL_MIN(bytes.len, LARGEST_PAGE);
         (at = fl_str_find(bytes, FL_STR("OggS\0"), at)) != FL_NONE; at++)
        samples = little(bytes, at + 6, 8);
    set_length(media, samples - FL_MIN(samples, skipped), is_opus ? OPUS_RATE : media->rate);
}

/* Of layer III. A first frame that counts the others gives the length, and else the bit rate does.
 */
static void measure_mp3(fl_media *media)
{
    static const uint16_t rates[4] = {44100, 48000, 32000};
    static const uint16_t kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    fl_str bytes = media->bytes;
    size_t at = 0;
    for (size_t i = 6; has_at(bytes, 0, "ID3") && i < 10; i++)
        at = at << 7 | little(bytes, i, 1);
    at += has_at(bytes, 0, "ID3") ? 10 : 0;
    uint64_t header = big(bytes, at, 4), version = header >> 19 & 3;
    if ((header & 0xFFE60000) != 0xFFE20000)
        return;
    bool is_first_version = version == 3, is_mono = (header >> 6 & 3) == 3;
    media->rate = (uint32_t)rates[header >> 10 & 3] >> (version ? 3 - version : 2);
    media->channels = is_mono ? 1 : 2;
    size_t index = at + 4 + (is_first_version ? (is_mono ? 17 : 32) : (is_mono ? 9 : 17));
    if ((has_at(bytes, index, "Xing") || has_at(bytes, index, "Info")) &&
        big(bytes, index + 4, 4) & 1)
        set_length(media, big(bytes, index + 8, 4) * (is_first_version ? 1152 : 576), media->rate);
    else
        set_length(media, bytes.len - at,
                   (uint64_t)kilobits[is_first_version][header >> 12 & 15] * 125);
}

typedef struct {
    size_t at;
    const char *sign, *name;
    fl_media_kind kind;
    void (*measure)(fl_media *media);
} format;

static const format *format_of(fl_str bytes)
{
    static const format formats[] = {
        {1, "PNG", "PNG image", FL_IMAGE, fl_measure_png},
        {0, "\xFF\xD8\xFF", "JPEG image", FL_IMAGE, fl_measure_jpeg},
        {0, "GIF8", "GIF image", FL_IMAGE, measure_gif},
        {8, "WEBP", "WebP image", FL_IMAGE, NULL},
        {8, "WAVE", "WAV audio", FL_AUDIO, measure_wav},
        {0, "fLaC", "FLAC audio", FL_AUDIO, measure_flac},
        {0, "OggS", "Ogg audio", FL_AUDIO, measure_ogg},
        {0, "ID3", "MP3 audio", FL_AUDIO, measure_mp3},
        {0, "\xFF\xFB", "MP3 audio", FL_AUDIO, measure_mp3},
        {0, "\xFF\xF3", "MP3 audio", FL_AUDIO, measure_mp3},
        {0, "\xFF\xE3", "MP3 audio", FL_AUDIO, measure_mp3},
        {4, "ftyp", "MP4 media", FL_OTHER_FILE, NULL},
        {0, "%PDF", "PDF", FL_OTHER_FILE, NULL},
        {0, "", "binary", FL_OTHER_FILE, NULL},
    };
    const format *found = formats;
    while (*found->sign && !has_at(bytes, found->at, found->sign))
        found++;
    return found;
}

static const fl_value *file_in(const fl_value *value)
{
    return value->kind == FL_BYTES ? value : fl_message_get(value, "bytes", FL_BYTES);
}

/* A recording that is decoded already, as {array, sampling_rate}. */
static fl_media samples_in(const fl_value *value)
{
    const fl_value *rate = fl_message_get(value, "sampling_rate", FL_INT),
                   *samples = fl_message_get(value, "array", FL_LIST);
    if (!rate || !samples || rate->natural > UINT32_MAX)
        return (fl_media){0};
    fl_media media = {FL_AUDIO, "audio", .rate = (uint32_t)rate->natural};
    if (samples->len > 0 && samples->items->kind == FL_LIST) {
        media.channels = samples->len;
        samples = samples->items;
    }
    set_length(&media, samples->len, media.rate);
    return media;
}

fl_media_kind fl_media_kind_of(const fl_value *value)
{
    const fl_value *file = file_in(value);
    return file ? format_of(fl_value_str(file))->kind : samples_in(value).kind;
}

fl_media fl_media_of(const fl_value *value)
{
    const fl_value *file = file_in(value);
    if (!file)
        return samples_in(value);
    const format *found = format_of(fl_value_str(file));
    fl_media media = {found->kind, found->name, .bytes = fl_value_str(file)};
    if (found->measure)
        found->measure(&media);
    return media;
}
