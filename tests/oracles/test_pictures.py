"""Images that Pillow writes, as the inspector draws them."""

import io
import runpy

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

KINDS = [("PNG", mode) for mode in ("RGB", "RGBA", "P")] + [("JPEG", "RGB"), ("JPEG", "CMYK")]


def test_each_kind_of_image_is_red_beside_blue(fl, tmp_path_factory):
    flag = Image.new("RGB", (640, 320), "red")
    flag.paste("blue", (320, 0, 640, 320))
    files = []
    for kind, mode in KINDS:
        flag.convert(mode).save(file := io.BytesIO(), kind)
        files.append(file.getvalue())
    images = [{"bytes": file, "path": None} for file in [*files, files[0][:100]]]
    pq.write_table(pa.table({"image": images}), "images.parquet")

    script = runpy.run_path(str(fl.root / "doc/make_pictures.py"))
    terminal = script["Terminal"](str(tmp_path_factory.mktemp("t")))
    terminal.start(fl.command("images.parquet"), (80, 24), script["THEMES"]["dark"])
    try:
        for (kind, _), file in zip(KINDS, files):
            screen = terminal.settled(f"{kind} image, 640×320, {len(file):,} bytes ─")
            screen = screen if "▀" in screen else terminal.settled("▀")
            pens = [pen for *_, character, pen in script["cells"](screen) if character == "▀"]
            assert (pens[0].text, pens[-1].ground) == ((255, 0, 0), (0, 0, 255))
            terminal.press("j")
        terminal.settled("the PNG is damaged")
    finally:
        terminal.tmux("kill-server")
