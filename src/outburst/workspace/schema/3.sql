-- Large values come last in a table, so that listing it does not read them.

-- `id` is a digest of the layout's labels, and `content` its file.
CREATE TABLE layouts (
    id TEXT PRIMARY KEY,
    kept_at TEXT NOT NULL,
    content BLOB NOT NULL
);

-- Work in progress on a page. `changed` is in seconds since 1970; choices are JSON lists of [name, value].
CREATE TABLE page_drafts (
    id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    changed REAL NOT NULL,
    choices TEXT NOT NULL,
    unticked TEXT NOT NULL
);

CREATE TABLE page_draft_files (
    draft TEXT NOT NULL REFERENCES page_drafts (id),
    field TEXT NOT NULL,
    name TEXT NOT NULL,
    chosen_at TEXT NOT NULL,
    content BLOB NOT NULL
);

CREATE INDEX page_draft_files_by_draft ON page_draft_files (draft);

-- The assessments that are regional checks. With a register, their input is an archive of both files.
CREATE TABLE saved_regions (
    number INTEGER PRIMARY KEY REFERENCES assessments (number),
    has_register INTEGER NOT NULL,
    drawing BLOB
);

-- Passages that a person has called harmless, by the key that confirms each. Standing text covers later forms.
CREATE TABLE read_texts (
    key TEXT PRIMARY KEY,
    standing INTEGER NOT NULL,
    given_at TEXT NOT NULL,
    text TEXT NOT NULL
);

-- A note of version 2 has no place, so its own words are its key.
INSERT OR IGNORE INTO read_texts SELECT subject, 1, given_at, subject FROM answers WHERE kind = 'harmless';
DELETE FROM answers WHERE kind = 'harmless';

-- What a column was called in order to train on it says nothing about a sheet that is to be judged.
ALTER TABLE answers ADD COLUMN for_training INTEGER NOT NULL DEFAULT 0;
UPDATE answers SET for_training = 1 WHERE answer IN ('intensity', 'level', 'gas_released', 'throw_distance');
