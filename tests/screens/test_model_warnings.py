"""What the command line says about a model, screen 4 says too."""


def test_a_models_warnings_show_on_screen_4(fl, term):
    fl.write("odd/vocab.txt", "[UNK]\n[CLS]\n[SEP]\nsold\n")
    fl.write("odd/tokenizer_config.json", '{"tokenizer_class": "OddTokenizer", "src_lang": "fr"}')
    term.start(fl.write("a.txt", "sold"), size=(120, 30)).keys("4").see("[CLS]")
    term.keys("T").see("builtin").keys("C-u").type("./odd").keys("Enter").see("`src_lang`")
    term.keys("!").see("`OddTokenizer` is not known", "`src_lang`")
