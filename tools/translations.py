"""Compiles the translations, which the program reads as gettext .mo files. Every build runs this."""

from pathlib import Path

import polib

FOLDER = Path(__file__).parent.parent / "resources" / "translations"


def catalogue(language: str) -> polib.POFile:
    """A language's sentences, gathered from its .po files."""
    files = [polib.pofile(str(path)) for path in sorted((FOLDER / language).glob("*.po"))]
    whole = polib.POFile()
    whole.metadata = next(file.metadata for file in files if file.metadata)
    whole.extend({entry.msgid: entry for file in files for entry in file}.values())
    return whole


def compile_all() -> None:
    for folder in filter(Path.is_dir, FOLDER.iterdir()):
        catalogue(folder.name).save_as_mofile(str(folder.with_suffix(".mo")))


if __name__ == "__main__":
    compile_all()
