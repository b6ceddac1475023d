"""Choosing a folder's splits, subsets and files."""


def test_a_file_that_is_passed_over_is_named_and_can_be_opened(fl, term):
    for name in "train", "test", "sample":
        fl.write(f"set/{name}.csv", f"text\nfrom {name}\n")
    term.start(sees="set folder").type("set").keys("Enter")
    term.see("from train", "left out `sample.csv`")
    term.keys("S").see("test split: test.csv", "1 passed over").type("files").keys("Enter")
    term.see("sample.csv passed over", "train.csv train").keys("Enter").see("from sample")


def test_a_subset_that_is_missing_does_not_hide_the_others(fl, term):
    configs = "- {config_name: absent, data_dir: a}\n- {config_name: present, data_dir: b}"
    fl.write("set/README.md", f"---\nconfigs:\n{configs}\n---\n")
    fl.write("set/b/x.csv", "text\nfound it\n")
    term.start("set").see("no default subset", "so does S").keys("S").see("present subset")
    term.type("present").keys("Enter").see("found it").keys("S").see("present subset (now)")
