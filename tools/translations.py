"""Compiles the translations, which the program reads as gettext .mo files. Every build runs this."""

from pathlib import Path

import polib

FOLDER = Path(__file__).parent.parent / "resources" / "translations"


def catalogue(language: str) -> polib.POFile:
    return polib.pofile(str(FOLDER / f"{language}.po"))


def compile_all() -> None:
    for source in FOLDER.glob("*.po"):
        catalogue(source.stem).save_as_mofile(str(source.with_suffix(".mo")))


if __name__ == "__main__":
    compile_all()
