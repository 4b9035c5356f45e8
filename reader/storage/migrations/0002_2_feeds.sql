ALTER TABLE feed ADD COLUMN rank TEXT NOT NULL DEFAULT 'normal';
ALTER TABLE feed ADD COLUMN password_key TEXT NOT NULL DEFAULT '';
ALTER TABLE feed ADD COLUMN account_id INTEGER;
ALTER TABLE feed ADD COLUMN keeps_articles INTEGER NOT NULL DEFAULT 0;
ALTER TABLE folder ADD COLUMN account_id INTEGER;

ALTER TABLE poll ADD COLUMN unreachable INTEGER NOT NULL DEFAULT 0;
ALTER TABLE poll ADD COLUMN is_local INTEGER NOT NULL DEFAULT 0;
ALTER TABLE poll ADD COLUMN redirect TEXT NOT NULL DEFAULT '';
ALTER TABLE poll ADD COLUMN doubted_since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE host_pause ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
-- No pause lasts longer than a day.
UPDATE host_pause SET since = until - 86400;

CREATE TABLE account (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id INTEGER NOT NULL UNIQUE REFERENCES folder ON DELETE CASCADE,
    url TEXT NOT NULL,
    username TEXT NOT NULL,
    kind TEXT NOT NULL,
    password_file TEXT NOT NULL DEFAULT '',
    password_key TEXT NOT NULL DEFAULT '',
    marks_hidden_read INTEGER NOT NULL DEFAULT 1,
    error TEXT,
    last_sync INTEGER,
    last_attempt INTEGER NOT NULL DEFAULT 0,
    paused_until INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE remote_folder (
    id INTEGER PRIMARY KEY,
    account_id INTEGER NOT NULL REFERENCES account ON DELETE CASCADE,
    folder_id INTEGER NOT NULL,
    name TEXT NOT NULL
);

CREATE TABLE remote_feed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES account ON DELETE CASCADE,
    remote_id TEXT NOT NULL,
    feed_id INTEGER NOT NULL,
    folder_id INTEGER NOT NULL,
    UNIQUE (account_id, remote_id)
);

CREATE TABLE remote_item (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    remote_feed_id INTEGER NOT NULL REFERENCES remote_feed ON DELETE CASCADE,
    remote_id TEXT NOT NULL,
    article_id INTEGER NOT NULL UNIQUE,
    read INTEGER NOT NULL,
    starred INTEGER NOT NULL,
    marked_by INTEGER NOT NULL DEFAULT 0,
    newest_when_read TEXT NOT NULL DEFAULT '',
    gone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX remote_item_by_feed ON remote_item (remote_feed_id);
CREATE INDEX remote_item_by_remote_id ON remote_item (remote_id);
CREATE INDEX remote_item_hidden ON remote_item (article_id) WHERE marked_by >= 2;

CREATE TABLE outbox (
    item_id INTEGER NOT NULL REFERENCES remote_item ON DELETE CASCADE,
    mark INTEGER NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (item_id, mark)
) WITHOUT ROWID;
