"""The step that folds stored articles into stories."""

import math

from reader.automation.stories.arrivals import Folded, fold, with_neighbourhood
from reader.automation.stories.terms import TERMS
from reader.model.causes import Cause
from reader.pipeline import neighbourhood
from reader.storage import article_state, folding, stories
from reader.storage.database import Database
from reader.storage.feature_values import Features


def fold_arrivals(db: Database, now: int, through_id: float = math.inf) -> None:
    """Fold the articles that have not been folded. If stories change meanwhile, the step is taken again.

    It stops once it has passed `through_id`, so that it does not chase a refresh that is still storing more.
    """
    while True:
        features = Features()
        with db.reading():
            progress = folding.progress()
            if progress.folded_through >= through_id:
                return
            new = neighbourhood.next_new(progress.folded_through)
            if not new.ids:
                return
            folded = _folded(new, features)
        with db.writing():
            features.save()
            if folding.progress() == progress:
                folding.save(folded.renamed, folded.members, max(new.ids))
                muted = folding.in_muted_stories(min(new.ids), max(new.ids))
                stories.log_muted(article_state.set_read(muted, True, Cause.MUTED_STORY, now), now)


def _folded(new: folding.Placed, features: Features) -> Folded:
    first_id = min(new.ids)
    articles = with_neighbourhood(new, neighbourhood.earlier_than(new))
    story_ids = set(articles.story_ids.tolist())
    terms = list(features.get(TERMS, articles.ids))
    return fold(articles, terms, first_id, folding.beginnings(story_ids), stories.choices(story_ids))
