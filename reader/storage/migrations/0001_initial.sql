-- `removed` is when the user removed a row. It stays for a while, so that undo is exact.
-- AUTOINCREMENT keeps ids from being reused: tombstones, the search index and scripts refer to them.

CREATE TABLE setting (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

CREATE TABLE folder (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    parent_id INTEGER REFERENCES folder ON DELETE SET NULL,
    position INTEGER NOT NULL,
    removed INTEGER
);

CREATE TABLE feed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    former_url TEXT NOT NULL DEFAULT '',
    own_title TEXT NOT NULL DEFAULT '',
    custom_title TEXT NOT NULL DEFAULT '',
    site_url TEXT NOT NULL DEFAULT '',
    icon_url TEXT NOT NULL DEFAULT '',
    folder_id INTEGER REFERENCES folder ON DELETE SET NULL,
    position INTEGER NOT NULL,
    interval INTEGER,
    retention_days INTEGER,
    user_agent TEXT NOT NULL DEFAULT '',
    username TEXT NOT NULL DEFAULT '',
    paused INTEGER NOT NULL DEFAULT 0,
    in_newsfeed INTEGER NOT NULL DEFAULT 1,
    full_text INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    last_success INTEGER,
    last_article INTEGER,
    removed INTEGER
);

CREATE TABLE poll (
    feed_id INTEGER PRIMARY KEY REFERENCES feed ON DELETE CASCADE,
    etag TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    last_full_fetch INTEGER NOT NULL,
    body_hash BLOB NOT NULL,
    ttl INTEGER NOT NULL,
    last_poll INTEGER NOT NULL,
    not_before INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    gone INTEGER NOT NULL
);

-- What the last parsed fetch held.
CREATE TABLE listing (
    feed_id INTEGER PRIMARY KEY REFERENCES feed ON DELETE CASCADE,
    article_ids TEXT NOT NULL,
    memo BLOB NOT NULL
);

CREATE TABLE host_pause (host TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;

-- state: 0 waits for the judge, 1 visible, 2 has a row in `hidden`, 3 left with its feed.
CREATE TABLE article (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    feed_id INTEGER NOT NULL REFERENCES feed,
    time INTEGER NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,
    read INTEGER NOT NULL DEFAULT 0,
    starred INTEGER NOT NULL DEFAULT 0,
    not_duplicate INTEGER NOT NULL DEFAULT 0,
    restored INTEGER NOT NULL DEFAULT 0,
    own_link INTEGER NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    author TEXT NOT NULL,
    snippet TEXT NOT NULL
);
CREATE INDEX article_by_time ON article (time, id, feed_id, state);
CREATE INDEX article_by_feed ON article (feed_id, time, id, state);
CREATE INDEX article_unread ON article (feed_id, time) WHERE state = 1 AND read = 0;
CREATE INDEX article_starred ON article (time) WHERE starred = 1;
CREATE INDEX article_not_duplicate ON article (id) WHERE not_duplicate = 1;
CREATE INDEX article_restored ON article (id) WHERE restored = 1;
CREATE INDEX article_pending ON article (feed_id) WHERE state = 0;

CREATE TABLE body (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    categories TEXT NOT NULL,
    enclosures TEXT NOT NULL,
    text TEXT NOT NULL,
    html TEXT NOT NULL,
    full_html TEXT NOT NULL DEFAULT ''
);

-- A row outlives its article as a tombstone, so that a purged article never returns.
CREATE TABLE marks (
    feed_id INTEGER NOT NULL REFERENCES feed ON DELETE CASCADE,
    article_id INTEGER NOT NULL,
    guid INTEGER NOT NULL,
    link INTEGER NOT NULL,
    title INTEGER NOT NULL,
    date INTEGER NOT NULL,
    content INTEGER NOT NULL,
    PRIMARY KEY (feed_id, article_id)
) WITHOUT ROWID;

-- Articles that their publisher changed and the judge has yet to see.
CREATE TABLE edited (article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE);

CREATE TABLE sketch (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    version INTEGER NOT NULL,
    data BLOB NOT NULL
);

CREATE VIRTUAL TABLE search USING fts5(
    title, author, text, content = '', columnsize = 0,
    tokenize = "unicode61 remove_diacritics 0 categories 'L* N* Mn Mc'"
);

-- Fewer, larger segments make indexing a quarter faster.
INSERT INTO search (search, rank) VALUES ('hashsize', 16777216), ('automerge', 8);

CREATE TABLE tag (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);

CREATE TABLE tagging (
    article_id INTEGER NOT NULL REFERENCES article ON DELETE CASCADE,
    tag_id INTEGER NOT NULL REFERENCES tag ON DELETE CASCADE,
    PRIMARY KEY (article_id, tag_id)
) WITHOUT ROWID;
CREATE INDEX tagging_by_tag ON tagging (tag_id);

CREATE TABLE monitor (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, query TEXT NOT NULL, removed INTEGER);

-- `definition` is JSON.
CREATE TABLE filter (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_kind TEXT NOT NULL,
    source_id INTEGER NOT NULL,
    except_feeds TEXT NOT NULL,
    definition TEXT NOT NULL,
    removed INTEGER
);

CREATE TABLE hidden (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    filter_id INTEGER NOT NULL REFERENCES filter,
    original_id INTEGER REFERENCES article,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL,
    time INTEGER NOT NULL -- the article's, which orders the log
);
CREATE INDEX hidden_by_filter ON hidden (filter_id, at);
CREATE INDEX hidden_by_original ON hidden (original_id) WHERE original_id IS NOT NULL;
CREATE INDEX hidden_by_day ON hidden (at, original_id);
CREATE INDEX hidden_by_time ON hidden (time);

CREATE TRIGGER hide AFTER INSERT ON hidden BEGIN
    UPDATE article SET state = 2 WHERE id = new.article_id;
END;
CREATE TRIGGER release AFTER DELETE ON hidden BEGIN
    UPDATE article SET state = 1 WHERE id = old.article_id;
END;

CREATE TABLE rule (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_kind TEXT NOT NULL,
    source_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    definition TEXT NOT NULL,
    removed INTEGER
);

CREATE TABLE rule_match (
    article_id INTEGER NOT NULL REFERENCES article ON DELETE CASCADE,
    rule_id INTEGER NOT NULL REFERENCES rule ON DELETE CASCADE,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (article_id, rule_id)
) WITHOUT ROWID;
CREATE INDEX rule_match_by_rule ON rule_match (rule_id, at);
