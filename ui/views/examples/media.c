/* An image in half blocks, or what is known of a recording, with its class and its caption. */
#include <stdlib.h>

#include "ui/views/examples/drawing.h"
#include "ui/views/values.h"

enum { CUBE = 16, GREYS = 232, GREY_COUNT = 24 };

/* The nearest of the 256 colours, leaving out the 16 that users set. */
static uint8_t nearest_colour(const uint8_t *pixel)
{
    int cube = 0, off_cube = 0, off_grey = 0,
        grey = FL_MIN(FL_MAX((pixel[0] + pixel[1] + pixel[2]) / 3 - 3, 0) / 10, GREY_COUNT - 1);
    for (size_t i = 0; i < 3; i++) {
        int step = pixel[i] < 48 ? 0 : FL_MAX((pixel[i] - 35) / 40, 1),
            from_cube = pixel[i] - (step ? 55 + 40 * step : 0),
            from_grey = pixel[i] - (8 + 10 * grey);
        cube = 6 * cube + step;
        off_cube += from_cube * from_cube;
        off_grey += from_grey * from_grey;
    }
    return (uint8_t)(off_grey < off_cube ? GREYS + grey : CUBE + cube);
}

/* Without colours, the brighter the more ink. */
static fl_str shade(const uint8_t *upper, const uint8_t *lower)
{
    static const char shades[] = " .:-=+*#%@";
    size_t sum = 0;
    for (size_t i = 0; i < 3; i++)
        sum += (size_t)upper[i] + lower[i];
    return (fl_str){shades + sum * (sizeof shades - 1) / (6 * 255 + 1), 1};
}

static void add_picture(ui_drawing *drawing, fl_picture picture, int lines)
{
    uint32_t across = (uint32_t)FL_MAX(drawing->width, 1), down = 2 * (uint32_t)FL_MAX(lines, 1),
             width = FL_MAX(1, FL_MIN(across, picture.width * down / picture.height));
    /* A small image grows by whole pixels. */
    width -= width > picture.width ? width % FL_MAX(picture.width, 1) : 0;
    picture = fl_resize_picture(
        picture, width, FL_MAX(1, FL_MIN(down, picture.height * width / FL_MAX(picture.width, 1))),
        &drawing->arena);
    bool has_blocks = ui_has_tints() && MB_CUR_MAX > 1;
    for (size_t y = 0; y < picture.height; y += 2) {
        const uint8_t *upper = picture.pixels + 3 * y * width,
                      *lower = upper + (y + 1 < picture.height ? 3 * width : 0);
        for (size_t x = 0; x < width; x++, upper += 3, lower += 3)
            if (has_blocks)
                ui_rich_add(&drawing->body,
                            ui_pixel_style(nearest_colour(upper), nearest_colour(lower)),
                            FL_STR("▀"));
            else
                ui_rich_add(&drawing->body, UI_PLAIN, shade(upper, lower));
        ui_rich_add(&drawing->body, UI_PLAIN, FL_STR("\n"));
    }
}

static void add_field(ui_drawing *drawing, fl_str path, ui_rich *out)
{
    fl_value value = fl_example_part(drawing->row, path);
    if (value.kind == FL_NULL)
        return;
    fl_buf text = {0};
    ui_style style = ui_field_brief(path, &value, fl_schema_at(drawing->schema, path),
                                    UI_LONGEST_DRAWING, &text);
    ui_rich_print(out, UI_DIM, "%.*s ", FL_STR_ARG(path));
    ui_rich_print(out, style, "%s\n", fl_buf_cstr(&text));
    fl_buf_free(&text);
}

void ui_lay_out_media(ui_drawing *drawing)
{
    const fl_example *example = &drawing->example;
    fl_value file = fl_example_part(drawing->row, example->body);
    fl_media media = fl_media_of(&file);
    ui_rich words = {0};
    add_field(drawing, example->labels, &words);
    add_field(drawing, example->prompt, &words);
    const ui_picture *picture = drawing->picture;
    if (media.kind == FL_AUDIO) {
        fl_buf_text(&drawing->title, media.format);
        ui_describe_media(&media, &drawing->body.text);
        ui_rich_add(&drawing->body, UI_PLAIN, FL_STR("\n"));
    } else {
        ui_describe_media(&media, &drawing->title);
        int room = drawing->height -
                   ui_wrapped_height(fl_buf_view(&words.text), drawing->width, drawing->height / 3);
        if (!picture || picture->file != ui_file_hash(media.bytes))
            fl_buf_repeat(&drawing->body.text, '\n', (size_t)FL_MAX(room, 0));
        else if (picture->problem)
            ui_rich_print(&drawing->body, UI_WARN, "%s\n", picture->problem);
        else
            add_picture(drawing, picture->picture, room);
    }
    ui_add_part(&drawing->body, ui_rich_view(&words), 0, words.text.len);
    ui_rich_free(&words);
}
