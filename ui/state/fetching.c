#include "ui/state/fetching.h"

#include "io/remote/remote.h"
#include "pipeline/catalog.h"

/* Less than this is not worth a question. */
#define LITTLE ((uint64_t)256 << 10)

void ui_fetching_start(ui_fetching *fetching)
{
    *fetching = (ui_fetching){.unfetched = UINT64_MAX};
    while (fl_job_warning(fl_remote_job(), fetching->warnings))
        fetching->warnings++;
}

void ui_fetching_rewind(ui_fetching *fetching)
{
    fetching->shown = fetching->read_rows = 0;
}

void ui_fetching_update(ui_fetching *fetching, ui_pool *pool, const fl_recipe *recipe,
                        const ui_page *page)
{
    for (const char *warning; (warning = fl_job_warning(fl_remote_job(), fetching->warnings));
         fetching->warnings++)
        ui_warnings_add(&pool->warnings, warning, recipe);
    if (page)
        fetching->unfetched = page->unfetched;
    if (page && page->first <= fetching->shown && page->shown == page->all) {
        fetching->shown = FL_MAX(fetching->shown, page->first + page->count);
        fetching->read_rows = FL_MAX(fetching->read_rows, page->read_rows);
    }
    const char *source = fl_recipe_get(recipe, FL_OPT(source, input));
    /* A patch is matched against every row before the first is shown. */
    bool is_sampled = source && fl_is_url(source) && !fetching->reads_all &&
                      fetching->unfetched > LITTLE && !fl_recipe_get(recipe, FL_OPT(patch, patch));
    ui_pool_set_sample(pool, is_sampled ? FL_MAX(fetching->read_rows, 1) : 0);
}
