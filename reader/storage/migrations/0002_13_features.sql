DROP TABLE sketch;

CREATE TABLE feature (
    article_id INTEGER NOT NULL REFERENCES article ON DELETE CASCADE,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    content_hash INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (article_id, name)
) WITHOUT ROWID;
