"""The store of features. Each is kept with a hash of the content that it was made from, and counts only for that."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from zlib import crc32

from peewee import JOIN, Case, Select, fn

from reader.model.features import TEXT_LENGTH, Content, Feature, PairFeature
from reader.storage.models.articles import ArticleRow, BodyRow, HeadlineRow
from reader.storage.models.automation import FeatureRow
from reader.storage.queries import Fields, among, column, in_batches, insert_rows, tuples

OWN_URL = Case(None, [(HeadlineRow.own_link, HeadlineRow.url)], "")
_FIELDS: Fields = [FeatureRow.article_id, FeatureRow.name, FeatureRow.version, FeatureRow.content_hash, FeatureRow.data]
_VALUES_AT_ONCE = 10_000


def store(feature: Feature | PairFeature, hashes: Mapping[int, int], values: Iterable[bytes]) -> None:
    """Store a value for each of these articles, in their order, whose content still has that hash."""
    present = ArticleRow.select(ArticleRow.id, ArticleRow.content_hash).where(among(ArticleRow.id, hashes))
    current = {id for id, its_hash in tuples(present) if hashes[id] == its_hash}
    rows = (
        (id, feature.name, feature.version, its_hash, value)
        for (id, its_hash), value in zip(hashes.items(), values, strict=True)
        if id in current
    )
    insert_rows(_FIELDS, rows, "REPLACE")


def content_hash(content: Content) -> int:
    return crc32("\n".join(content).encode(errors="surrogatepass"))


def note_edited(ids: Collection[int]) -> None:
    """Bring the hashes of changed articles up to date, which retires the features of their former content."""
    for id, former, content in list(contents_of(ids)):
        if (current := content_hash(content)) != former:
            ArticleRow.update(content_hash=current).where(ArticleRow.id == id).execute()


def discard(feature_name: str, before: int) -> None:
    """Free the space of a feature that articles older than a time no longer need."""
    old = FeatureRow.select().join(ArticleRow, JOIN.CROSS).where(ArticleRow.id == FeatureRow.article_id)
    ids = column(old.where((FeatureRow.name == feature_name) & (ArticleRow.time < before)), FeatureRow.article_id)
    FeatureRow.delete().where(among(FeatureRow.article_id, ids) & (FeatureRow.name == feature_name)).execute()


def current_values(feature: Feature | PairFeature, ids: Collection[int]) -> list[Select]:
    """Queries for the stored (article, value) rows of these articles, and perhaps of a few others."""
    is_current = (ArticleRow.id == FeatureRow.article_id) & (ArticleRow.content_hash == FeatureRow.content_hash)
    rows = FeatureRow.select(FeatureRow.article_id, FeatureRow.data).join(ArticleRow, JOIN.CROSS)
    wanted = (FeatureRow.name == feature.name) & (FeatureRow.version == feature.version)
    batches = in_batches(FeatureRow.article_id, ids, _VALUES_AT_ONCE)
    return [rows.where(which & wanted & is_current) for which in batches]


def contents_of(ids: Collection[int]) -> Iterator[tuple[int, int, Content]]:
    """Each article's id, stored hash and content."""
    text = fn.substr(BodyRow.text, 1, TEXT_LENGTH)
    rows = (
        ArticleRow.select(ArticleRow.id, ArticleRow.content_hash, HeadlineRow.title, OWN_URL, HeadlineRow.url, text)
        .join(HeadlineRow, on=HeadlineRow.article_id == ArticleRow.id)
        .join(BodyRow, on=BodyRow.article_id == ArticleRow.id)
        .where(among(ArticleRow.id, ids))
    )
    return ((id, stored_hash, Content(*content)) for id, stored_hash, *content in tuples(rows))
