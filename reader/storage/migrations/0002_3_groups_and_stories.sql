-- The user can hide an article too, so `filter_id` may be null, and only a new table can allow that.
CREATE TABLE new_hidden (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    filter_id INTEGER REFERENCES filter,
    original_id INTEGER REFERENCES article,
    matched_id INTEGER,
    is_anchor INTEGER NOT NULL DEFAULT 0,
    reason TEXT NOT NULL,
    at INTEGER NOT NULL,
    time INTEGER NOT NULL
);
INSERT INTO new_hidden (article_id, filter_id, original_id, reason, at, time)
    SELECT article_id, filter_id, original_id, reason, at, time FROM hidden;
DROP TABLE hidden;
ALTER TABLE new_hidden RENAME TO hidden;

CREATE INDEX hidden_by_filter ON hidden (filter_id, at);
CREATE INDEX hidden_by_original ON hidden (original_id) WHERE original_id IS NOT NULL;
CREATE INDEX hidden_by_day ON hidden (at, original_id);
CREATE INDEX hidden_by_time ON hidden (time);
CREATE INDEX hidden_anchors ON hidden (original_id) WHERE is_anchor = 1;
CREATE INDEX hidden_by_match ON hidden (matched_id) WHERE matched_id IS NOT NULL;

-- Format 1 let a feed outside the Newsfeed hide articles of one inside it. The next refresh judges those again.
INSERT OR IGNORE INTO edited
    SELECT article_id FROM hidden
    WHERE EXISTS (SELECT 1 FROM feed WHERE NOT in_newsfeed)
        AND (SELECT in_newsfeed FROM article JOIN feed ON feed.id = feed_id WHERE article.id = article_id)
        > (SELECT in_newsfeed FROM article JOIN feed ON feed.id = feed_id WHERE article.id = original_id);

DROP TABLE sketch;

CREATE TABLE feature (
    article_id INTEGER NOT NULL REFERENCES article ON DELETE CASCADE,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    content_hash INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (article_id, name)
) WITHOUT ROWID;

CREATE TABLE story_member (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    story_id INTEGER NOT NULL,
    lead_score INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX story_member_by_story ON story_member (story_id);

CREATE TABLE story_choice (story_id INTEGER PRIMARY KEY, muted INTEGER NOT NULL, separated INTEGER NOT NULL);

CREATE TABLE muted_arrival (article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE, at INTEGER NOT NULL);

-- An upgraded library has its last week left to fold. The latest arrivals date that week, whatever the clock says.
-- Of a very busy week only the last 32,000 articles are folded, which bounds the time that an upgrade takes.
CREATE TABLE folding (
    id INTEGER PRIMARY KEY,
    folded_through INTEGER NOT NULL,
    upgraded_through INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
WITH newest (time) AS (SELECT max(time) FROM (SELECT time FROM article ORDER BY id DESC LIMIT 1000))
INSERT INTO folding
    SELECT 1, coalesce(max(min(id) - 1, (SELECT max(id) FROM article) - 32000), 0), coalesce(max(id), 0), 0
    FROM article, newest
    WHERE article.time BETWEEN newest.time - 7 * 86400 AND newest.time;
