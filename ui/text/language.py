"""The window's language: Winnow's own sentences, Qt's, dates and numbers."""

from functools import lru_cache

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator

from reader.messages import LANGUAGES, set_language
from ui.style.theme import application


@lru_cache(1024)  # the tree asks again in every frame
def grouped(count: int) -> str:
    """A count with the locale's separator between its thousands."""
    return QLocale().toString(count)


def apply_language(choice: str) -> None:
    """`choice` is "system" or one of LANGUAGES."""
    system = QLocale.system()
    wanted = [choice, *(name[:2] for name in system.uiLanguages()), "en"]
    code = next(code for code in wanted if code in LANGUAGES)
    set_language(code, grouped)
    QLocale.setDefault(system if system.name()[:2] == code else QLocale({"en": "en_GB"}.get(code, code)))
    grouped.cache_clear()
    translator = QTranslator(application())
    if code != "en" and translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application().installTranslator(translator)
