-- `article_state` now keeps `article.state` in step with `hidden`.
DROP TRIGGER hide;
DROP TRIGGER release;

-- An article's text moves to a table of its own, so that marking many articles rewrites few pages.
-- Migrations run with foreign keys off, so other tables go on referring to `article` by its name.
CREATE TABLE headline (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    own_link INTEGER NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    author TEXT NOT NULL,
    snippet TEXT NOT NULL,
    image TEXT NOT NULL DEFAULT '',
    duration INTEGER NOT NULL DEFAULT 0
);
INSERT INTO headline (article_id, own_link, title, url, author, snippet)
    SELECT id, own_link, title, url, author, snippet FROM article;

-- state: 0 waits for the judge, 1 visible, 2 has a row in `hidden`, 3 left with its feed, 4 left before it was judged.
CREATE TABLE new_article (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    feed_id INTEGER NOT NULL REFERENCES feed,
    time INTEGER NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,
    read INTEGER NOT NULL DEFAULT 0,
    starred INTEGER NOT NULL DEFAULT 0,
    not_duplicate INTEGER NOT NULL DEFAULT 0,
    restored INTEGER NOT NULL DEFAULT 0,
    chosen INTEGER NOT NULL DEFAULT 0,
    purgeable_since INTEGER NOT NULL DEFAULT 0,
    read_by INTEGER NOT NULL DEFAULT 0,
    starred_by INTEGER NOT NULL DEFAULT 0,
    content_hash INTEGER NOT NULL DEFAULT 0
);
INSERT INTO new_article (id, feed_id, time, state, read, starred, not_duplicate, restored)
    SELECT id, feed_id, time, state, read, starred, not_duplicate, restored FROM article;

-- The ids of purged articles stay used.
DELETE FROM sqlite_sequence WHERE name = 'new_article';
UPDATE sqlite_sequence SET name = 'new_article' WHERE name = 'article';

DROP TABLE article;
ALTER TABLE new_article RENAME TO article;

CREATE INDEX article_by_time ON article (time, id, feed_id, state);
CREATE INDEX article_by_feed ON article (feed_id, time, id, state);
CREATE INDEX article_unread ON article (feed_id, time) WHERE state = 1 AND read = 0;
CREATE INDEX article_starred ON article (time) WHERE starred = 1;
CREATE INDEX article_not_duplicate ON article (id) WHERE not_duplicate = 1;
CREATE INDEX article_restored ON article (id) WHERE restored = 1;
-- With the state as a column, or SQLite would rather scan all of article_by_feed, which covers the query.
CREATE INDEX article_pending ON article (feed_id, state) WHERE state = 0;

ALTER TABLE body ADD COLUMN full_text TEXT NOT NULL DEFAULT '';
ALTER TABLE body ADD COLUMN comments TEXT NOT NULL DEFAULT '';

CREATE TABLE newer_version (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    text TEXT NOT NULL,
    html TEXT NOT NULL
);

CREATE TABLE opened (
    id INTEGER PRIMARY KEY,
    article_id INTEGER NOT NULL UNIQUE REFERENCES article ON DELETE CASCADE
);
