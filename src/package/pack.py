"""Usage: pack.py wheel|bundle FOLDER VERSION

Packs what src/package/build left in FOLDER, into the current folder. Both packages are one prefix:
the program in bin, its libraries and terminfo in libexec/fieldlens, and the rest in share.
"""

import base64
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
GLIBC = 2, 28
TAG = "py3-none-manylinux_{}_{}_x86_64".format(*GLIBC)
PROGRAM, PRIVATE = "bin/fieldlens", "libexec/fieldlens"
OF_GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|resolv)\.so\.\d|ld-linux.*")
LOADED_LATER = "libcurl.so.4"
# Beyond those of Debian's ncurses-base.
TERMINALS = "alacritty", "konsole-256color", "putty-256color", "st-256color"

Files = dict[str, bytes]


def run(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


def files_under(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def moved(files: Files, folder: str) -> Files:
    return {f"{folder}/{name}": body for name, body in files.items()}


def find_libraries(work: Path, program: Path) -> list[Path]:
    """All that the program needs but glibc, each under the name by which it is asked for."""
    found: dict[str, Path] = {}
    wanted = [LOADED_LATER, *run(work / "tools/bin/patchelf", "--print-needed", program).split()]
    while wanted:
        name = wanted.pop()
        if name not in found and not OF_GLIBC.fullmatch(name):
            debian = work / "debian/lib" / name
            found[name] = debian if debian.exists() else work / "conda/lib" / name
            wanted += run(work / "tools/bin/patchelf", "--print-needed", found[name]).split()
    return sorted(found.values())


def relocated(work: Path, path: Path, libraries: str) -> bytes:
    tool = work / "tools/bin/x86_64-conda-linux-gnu"
    for version in re.findall(r"GLIBC_(\d+)\.(\d+)", run(f"{tool}-objdump", "-p", path)):
        if tuple(map(int, version)) > GLIBC:
            sys.exit(f"{path} needs glibc {'.'.join(version)}")
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, Path(folder, path.name))
        run(f"{tool}-strip", "--strip-unneeded", copy)
        # RPATH, unlike RUNPATH, comes before the LD_LIBRARY_PATH that a cluster's modules set.
        run(work / "tools/bin/patchelf", "--force-rpath", "--set-rpath", libraries, copy)
        return copy.read_bytes()


def debian_licence(path: Path) -> Files:
    package = run("dpkg-query", "--search", path).partition(":")[0]
    name = run("dpkg-query", "--show", "-f", "${source:Package}-${source:Version}", package)
    text = Path("/usr/share/doc", package, "copyright").read_text()
    files = {"copyright": text.encode()}
    for common in sorted(Path("/usr/share/common-licenses").glob("*-*")):
        if re.search(rf"\b{re.escape(common.name)}(?!\.\d)", text):
            files[common.name] = common.read_bytes()
    return moved(files, name)


def conda_licence(prefix: Path, path: Path) -> Files:
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        folder = Path(package["extracted_package_dir"], "info/licenses")
        if str(path.relative_to(prefix)) in package["files"] and folder.is_dir():
            return moved(files_under(folder), f"{package['name']}-{package['version']}")
    sys.exit(f"{path} has no licence in micromamba's cache; run `make clean` and try again")


def find_licences(work: Path, libraries: list[Path]) -> Files:
    files = moved(files_under(work / "tools/share/licenses/gcc"), "gcc")
    for path in *libraries, *sorted(work.glob("debian/lib/*.a")):
        if path.is_relative_to(work / "debian"):
            files |= debian_licence(Path("/usr/lib/x86_64-linux-gnu", path.name))
        else:
            files |= conda_licence(work / "conda", path)
    return files


def find_terminfo() -> Files:
    files = files_under(Path("/lib/terminfo"))
    for name in TERMINALS:
        path = Path("/usr/share/terminfo", name[0], name)
        if not path.exists():
            sys.exit(f"{path} is missing; install ncurses-term")
        files[f"{name[0]}/{name}"] = path.read_bytes()
    return files


def make_prefix(work: Path, libraries: list[Path]) -> Files:
    files = files_under(work / "installed/usr")
    files[PROGRAM] = relocated(work, work / "installed/usr" / PROGRAM, f"$ORIGIN/../{PRIVATE}")
    for path in libraries:
        files[f"{PRIVATE}/{path.name}"] = relocated(work, path, "$ORIGIN")
    return files | moved(find_terminfo(), f"{PRIVATE}/terminfo")


def find_python() -> Files:
    files = files_under(SOURCE / "src/cli/python/fieldlens")
    kept = {name: body for name, body in files.items() if name.endswith((".py", "py.typed"))}
    return moved(kept, "fieldlens")


def record_line(name: str, body: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(body).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(body)}\n"


def write_wheel(prefix: Files, licences: Files, version: str) -> str:
    """The prefix is the wheel's data, so the program lands in bin and no Python starts it."""
    stem = f"fieldlens-{version}"
    info, data = f"{stem}.dist-info", f"{stem}.data/data"
    metadata = [
        "Metadata-Version: 2.4",
        "Name: fieldlens",
        f"Version: {version}",
        "Summary: A terminal workbench for machine-learning datasets",
        "Requires-Python: >=3.9",
        *(f"License-File: {name}" for name in licences),
        "Description-Content-Type: text/markdown",
        "",
        (SOURCE / "README.md").read_text(),
    ]
    wheel = f"Wheel-Version: 1.0\nGenerator: fieldlens\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    files = find_python() | moved(prefix, data) | moved(licences, f"{info}/licenses")
    files |= moved({"METADATA": "\n".join(metadata).encode(), "WHEEL": wheel.encode()}, info)
    record = "".join(map(record_line, files, files.values())) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    path = f"{stem}-{TAG}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, body in files.items():
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr = (0o100755 if name == f"{data}/{PROGRAM}" else 0o100644) << 16
            archive.writestr(entry, body, zipfile.ZIP_DEFLATED)
    return path


def write_bundle(prefix: Files, licences: Files, version: str) -> str:
    files = prefix | moved(licences, "share/doc/fieldlens/licenses")
    files |= moved(find_python(), "lib/python3/site-packages")
    stem = f"fieldlens-{version}-linux-x86_64"
    with tarfile.open(f"{stem}.tar.gz", "w:gz", compresslevel=6) as archive:
        for name, body in files.items():
            entry = tarfile.TarInfo(f"{stem}/{name}")
            entry.size, entry.mtime = len(body), int(time.time())
            entry.mode = 0o755 if name == PROGRAM else 0o644
            archive.addfile(entry, io.BytesIO(body))
    return f"{stem}.tar.gz"


def main(kind: str, folder: str, version: str) -> None:
    work = Path(folder).resolve()
    libraries = find_libraries(work, work / "installed/usr" / PROGRAM)
    write = {"wheel": write_wheel, "bundle": write_bundle}[kind]
    path = write(make_prefix(work, libraries), find_licences(work, libraries), version)
    print(f"Wrote {Path(path).resolve()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
