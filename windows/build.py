"""Build dist/outburst-VERSION-windows.zip: the product with its own Python, for an offline computer.

It runs on Linux, and needs micromamba for conda-forge's Python and uv for the Windows wheels.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from markdown_it import MarkdownIt
from uv import find_uv_bin

PROJECT = Path(__file__).resolve().parents[1]
PYTHON = "3.11"  # Later ones ask WMI about the machine, which the wine that tests the zip cannot answer.
LARGEST_MB = 200
PAGE_HEAD = """<!doctype html><meta charset="utf-8"><title>outburst</title>
<style>
body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px/1.6 sans-serif }
img { max-width: 100% } pre { overflow: auto } table { border-collapse: collapse }
img, td, th { border: 1px solid #ccc } td, th { padding: 0.2em 0.6em }
</style>
"""
# Nothing here runs in the product. Polars' default runtime needs AVX2, and its compatible one stays.
UNUSED = [
    "conda-meta",
    "include",
    "etc",
    "lib",
    "libs",
    "Library",
    "Scripts",
    "Tools",
    "bin",
    "share",
    "DLLs/_tkinter*",
    "DLLs/_test*",
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "_polars_runtime_32", "polars_runtime_32-*")),
    *(f"Lib/site-packages/{name}/**/tests" for name in ("numpy", "scipy", "sklearn")),
    "**/__pycache__",
    "**/*.pdb",
    "**/*.lib",
    "**/direct_url.json",
    "tcl*.dll",
    "tk*.dll",
]


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def add_python(folder, licences):
    run(
        "micromamba",
        "create",
        "-qy",
        "-p",
        folder,
        "--platform=win-64",
        "-c",
        "conda-forge",
        f"python={PYTHON}",
    )
    for record in sorted(folder.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, licences / package["name"])
        yield package["name"], package["version"], package.get("license", "")
    # Beside python.exe, Windows finds them without an activated environment.
    for library in folder.glob("Library/bin/*.dll"):
        shutil.copy(library, folder)


def add_packages(folder, licences, scratch):
    run(find_uv_bin(), "build", "--quiet", "--wheel", "--out-dir", scratch, PROJECT)
    shutil.rmtree(folder, ignore_errors=True)
    platform = [
        "--python-platform=x86_64-pc-windows-msvc",
        f"--python-version={PYTHON}",
        "--only-binary=:all:",
    ]
    run(find_uv_bin(), "pip", "install", "--quiet", *platform, "--target", folder, *scratch.glob("*.whl"))
    for package in distributions(path=[str(folder)]):
        for file in package.files:
            if (
                any(word in str(file).upper() for word in ("LICEN", "COPYING", "NOTICE"))
                and ".py" not in file.name
            ):
                (licences / package.name).mkdir(exist_ok=True)
                shutil.copy(file.locate(), licences / package.name / "-".join(file.parts[-2:]))
        named = [
            line.rpartition(" :: ")[2]
            for line in package.metadata.get_all("Classifier", [])
            if "License" in line
        ]
        licence = (
            package.metadata.get("License-Expression")
            or ", ".join(named)
            or package.metadata.get("License", "")
        )
        yield package.name, package.version, licence.partition("\n")[0]


def add_manual(folder):
    """As web pages, since Notepad shows no pictures."""
    shutil.copytree(PROJECT / "docs", folder)
    for page in list(folder.glob("*.md")):
        text = re.sub(r"(\]\([\w.-]+)\.md", r"\1.html", page.read_text(encoding="utf-8"))
        html = re.sub(r"<(h\d)>(.*)</h\d>", with_anchor, MarkdownIt().enable("table").render(text))
        page.with_suffix(".html").write_text(PAGE_HEAD + html, encoding="utf-8")
        page.unlink()


def with_anchor(heading):
    tag, title = heading.groups()
    anchor = re.sub(r"<.*?>|[^\w -]", "", title).lower().replace(" ", "-")
    return f'<{tag} id="{anchor}">{title}</{tag}>'


def assemble(top, scratch):
    """Returns the product's version."""
    licences, python = top / "licences", top / "python"
    licences.mkdir(parents=True)
    parts = sorted(
        [*add_python(python, licences), *add_packages(python / "Lib/site-packages", licences, scratch)]
    )
    (licences / "INDEX.txt").write_text(
        "".join("{} {}: {}\n".format(*part) for part in parts), newline="\r\n"
    )
    for path in [path for pattern in UNUSED for path in python.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for name, encoding in (
        ("Start outburst.cmd", "ascii"),
        ("outburst.cmd", "ascii"),
        ("README.txt", "utf-8-sig"),
    ):
        text = (PROJECT / "windows" / name).read_text(encoding="utf-8")
        (top / name).write_text(text, encoding=encoding, newline="\r\n")
    add_manual(top / "docs")
    return next(version for name, version, _ in parts if name == "outburst")


def main():
    if not shutil.which("micromamba"):
        sys.exit("micromamba is needed, to fetch a Python for Windows.")
    (PROJECT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        top, draft = Path(folder, "outburst"), PROJECT / "dist" / "windows.draft"
        version = assemble(top, Path(folder))
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(top.rglob("*")):
                archive.write(path, Path(f"outburst-{version}", path.relative_to(top)))
    if (size := draft.stat().st_size / 1e6) > LARGEST_MB:
        sys.exit(f"The zip takes {size:.0f} MB, over the limit of {LARGEST_MB}.")
    print(f"{draft.replace(draft.with_name(f'outburst-{version}-windows.zip'))}: {size:.0f} MB")


if __name__ == "__main__":
    main()
