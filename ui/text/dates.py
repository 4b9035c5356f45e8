"""Times as people read them, in the interface's language."""

from PySide6.QtCore import QDateTime, QLocale

from reader.messages import tr
from reader.model.subscriptions import DAY, HOUR


def day(moment: int, with_year: bool = True) -> str:
    date = QDateTime.fromSecsSinceEpoch(moment).date()
    this_year = date.year() == QDateTime.currentDateTime().date().year()
    return QLocale().toString(date, tr("d MMM") if this_year or not with_year else tr("d MMM yyyy"))


def weekday(moment: int) -> str:
    """The day as a newspaper's first page gives it."""
    text = QLocale().toString(QDateTime.fromSecsSinceEpoch(moment).date(), tr("dddd, d MMMM yyyy"))
    return text[:1].upper() + text[1:]


def age(moment: int, now: float) -> str:
    seconds = int(now) - moment
    if seconds < 60:
        return tr("now")
    if seconds < HOUR:
        return tr("{n} min", n=seconds // 60)
    if seconds < DAY:
        return tr("{n} h", n=seconds // HOUR)
    return tr("{n} d", n=seconds // DAY) if seconds < 7 * DAY else day(moment)


def clock(moment: int) -> str:
    """The time of day without seconds, which the C locale has even in its short format."""
    written = QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(moment).time(), written)


def short(moment: int) -> str:
    return f"{day(moment)} {clock(moment)}"


def long(moment: int) -> str:
    return f"{QLocale().toString(QDateTime.fromSecsSinceEpoch(moment).date(), tr('d MMMM yyyy'))}, {clock(moment)}"
