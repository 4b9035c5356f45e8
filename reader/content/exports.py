"""The files that other readers export: OPML, articles as JSON, or a ZIP that holds any number of both."""

import io
import json
import zipfile
import zlib
from pathlib import PurePosixPath

from reader.content.opml import read_opml
from reader.messages import Message, WinnowError
from reader.model.kept import EXPORT_BYTES, Export, NoArticlesError
from reader.web.limits import MEGABYTE

ZIP_FILES = 10_000

# Other methods unpack without a bound on memory, whatever size the archive states.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1


def read_export(data: bytes) -> Export:
    """Tell the kind of a file from its content, and read all of it."""
    return _read_zip(data) if data.startswith(b"PK") else _read_file(data)


def _read_file(data: bytes) -> Export:
    start = data[:4096].decode(json.detect_encoding(data), errors="ignore").lstrip()
    if start.startswith(("{", "[")):
        from reader.content.kept_articles import read_kept  # it loads the sanitiser

        articles, skipped = read_kept(data)
        return Export(article_lists=(tuple(articles),), skipped=tuple(skipped))
    return Export(outlines=(read_opml(data),))


def _read_zip(data: bytes) -> Export:
    exports, skipped = [], []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in _members(archive):
                with archive.open(member) as file:
                    content = file.read(member.file_size)
                try:
                    exports.append(_read_file(content))
                    skipped += [_in_member(member, cause) for cause in exports[-1].skipped]
                except NoArticlesError:
                    continue  # such as Google Reader's followers.json
                except WinnowError as error:
                    skipped.append(_in_member(member, error.message))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise WinnowError(Message("The ZIP file is damaged or cut off.")) from error
    if not exports:
        raise WinnowError(skipped[0] if skipped else Message("The ZIP file holds no OPML and no starred articles."))
    return Export(
        tuple(outline for each in exports for outline in each.outlines),
        tuple(articles for each in exports for articles in each.article_lists),
        tuple(skipped),
    )


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if _is_wanted(PurePosixPath(member.filename.replace("\\", "/")))]
    if len(members) > ZIP_FILES:
        raise WinnowError(Message("The ZIP file holds more than the limit of {count} files.", count=ZIP_FILES))
    if sum(member.file_size for member in members) > EXPORT_BYTES:
        size = EXPORT_BYTES // MEGABYTE
        raise WinnowError(Message("The ZIP file unpacks to more than the limit of {size} MB.", size=size))
    if any(member.flag_bits & _ENCRYPTED or member.compress_type not in _METHODS for member in members):
        raise WinnowError(Message("The ZIP file has a password or an unusual compression; unpack it first."))
    return members


def _is_wanted(path: PurePosixPath) -> bool:
    """Whether a member may be an export, unlike the dot file that macOS adds for each one."""
    return path.suffix.lower() in (".opml", ".xml", ".json") and not path.name.startswith(".")


def _in_member(member: zipfile.ZipInfo, cause: Message) -> Message:
    return Message("{name}: {cause}", name=member.filename, cause=cause)
