"""An article on paper or as a PDF: in light colours, with its pictures. Runs off the GUI thread."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QSizeF
from PySide6.QtGui import QFont, QPagedPaintDevice, QPageLayout, QPageSize, QPdfWriter

from ui.article_view.document import Appearance, ArticleDocument
from ui.article_view.picture_files import PictureFiles
from ui.style.theme import LIGHT

MARGINS = QMarginsF(20, 18, 20, 18)  # in millimetres
_DOTS_PER_INCH = 96  # of the layout, whose lengths are in a screen's pixels
_TEXT_PIXELS = 14
_PICTURE_RATIO = 2.5
_PICTURE_THREADS = 6
_SMALLEST_TABLE = 0.6  # of the size of the text


def print_on(device: QPagedPaintDevice, files: PictureFiles, font: QFont) -> None:
    """Print the page that these files belong to."""
    font = QFont(font)
    font.setPixelSize(_TEXT_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    appearance = Appearance(font, LIGHT, _PICTURE_RATIO)
    paper = device.pageLayout().paintRectPixels(_DOTS_PER_INCH).size()
    document = ArticleDocument()
    document.setUseDesignMetrics(True)
    document.set_page(files.page, appearance, wraps_code=True)
    document.setTextWidth(paper.width())
    if files.page.has_table and (table_scale := paper.width() / document.size().width()) < 1:
        document.set_page(files.page, appearance, wraps_code=True, table_scale=max(table_scale, _SMALLEST_TABLE))
    names = {slot.name for slot in document.slots}
    with ThreadPoolExecutor(_PICTURE_THREADS) as pool:
        images = dict(pool.map(lambda name: (name, files.load(name, paper.width(), appearance).image), names))
    for slot in document.slots:
        image = images[slot.name]
        # A picture cannot run over to the next page.
        tallest = 0.95 * paper.height() * image.width() / max(1, image.height())
        document.place(slot, image, min(paper.width(), int(tallest)))
    document.setPageSize(QSizeF(paper))
    # A larger page is scaled down to the paper, which makes room for a table that is still too wide.
    document.setPageSize(QSizeF(paper) * max(1, document.size().width() / paper.width()))
    document.print_(device)


def as_pdf(title: str, files: PictureFiles, font: QFont) -> bytes:
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setTitle(title)
    writer.setCreator("Winnow")
    is_american = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_american else QPageSize.PageSizeId.A4)
    writer.setPageMargins(MARGINS, QPageLayout.Unit.Millimeter)
    print_on(writer, files, font)
    # Qt 6.8.0 leaves the dictionary of the document's properties unclosed. The repair moves no byte.
    return bytes(file.data().data()).replace(b"/Trapped /False\n2\nendobj", b"/Trapped /False>>\nendobj", 1)
