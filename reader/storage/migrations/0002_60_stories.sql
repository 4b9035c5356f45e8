CREATE TABLE story_member (
    article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE,
    story_id INTEGER NOT NULL,
    lead_score INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX story_member_by_story ON story_member (story_id);

CREATE TABLE story_choice (story_id INTEGER PRIMARY KEY, muted INTEGER NOT NULL, separated INTEGER NOT NULL);

CREATE TABLE muted_arrival (article_id INTEGER PRIMARY KEY REFERENCES article ON DELETE CASCADE, at INTEGER NOT NULL);

-- An upgraded library has its last week left to fold. The latest arrivals date that week, whatever the clock says.
CREATE TABLE folding (
    id INTEGER PRIMARY KEY,
    folded_through INTEGER NOT NULL,
    upgraded_through INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
WITH newest (time) AS (SELECT max(time) FROM (SELECT time FROM article ORDER BY id DESC LIMIT 1000))
INSERT INTO folding
    SELECT 1, coalesce(min(id) - 1, 0), coalesce(max(id), 0), 0 FROM article, newest
    WHERE article.time BETWEEN newest.time - 7 * 86400 AND newest.time;
