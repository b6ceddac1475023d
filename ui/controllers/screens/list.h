/* Every screen, with its key and its help, and every dialog. */
#ifndef UI_CONTROLLERS_SCREENS_LIST_H
#define UI_CONTROLLERS_SCREENS_LIST_H

/* clang-format off */
#define UI_EACH_SCREEN(X) \
    X("1", rows, "Show the rows") \
    X("2", fields, "Show the fields' statistics") \
    X("3", template, "Show the template") \
    X("4", tokens, "Show the tokens") \
    X("5", splits, "Show the splits") \
    X("6", tensors, "Show what the model is fed")

#define UI_EACH_DIALOG(X) \
    X(steps) \
    X(left_out) \
    X(export) \
    X(review) \
    X(mending) \
    X(patch) \
    X(benchmarks) \
    X(diff) \
    X(help)
/* clang-format on */

#endif
