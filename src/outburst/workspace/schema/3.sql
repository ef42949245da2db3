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

-- The book. Everything in it is added by a change, and nothing is overwritten. A change's random stamp lets a
-- second server see that the file was replaced by a restore.
CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    stamp TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    given_by TEXT NOT NULL
);

-- Each edition of the mine's rules that was used, for the entries numbered above `after_entry`.
CREATE TABLE rule_editions (
    number INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    after_entry INTEGER NOT NULL,
    content BLOB NOT NULL
);

-- The evidence. Rows sent as JSON have no name. `gives` lists the file's entries in its order, as JSON.
-- Once a later file gives them all, that one is kept in its place.
CREATE TABLE files (
    number INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    name TEXT,
    sha256 TEXT NOT NULL,
    kept_in INTEGER REFERENCES files,
    options TEXT NOT NULL,
    gives TEXT,
    content BLOB
);

-- Every version of every record, as JSON. On each shelf, the versions of one record share the number of its
-- first. `owed` and `allowed_advance` are what was decided when a test was saved.
CREATE TABLE records (
    shelf TEXT NOT NULL CHECK (shelf IN ('entry', 'total', 'face', 'check', 'confirmation')),
    version INTEGER NOT NULL,
    number INTEGER NOT NULL,
    change INTEGER NOT NULL REFERENCES changes,
    standing TEXT NOT NULL CHECK (standing IN ('saved', 'disputed', 'withdrawn')),
    reason TEXT NOT NULL,
    file INTEGER REFERENCES files,
    owed TEXT,
    allowed_advance REAL,
    content TEXT NOT NULL,
    PRIMARY KEY (shelf, version)
);
CREATE INDEX records_by_change ON records (change);

CREATE TABLE forms (
    number INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    test INTEGER NOT NULL,
    version INTEGER NOT NULL,
    metres REAL NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX forms_by_change ON forms (change);

-- The last form that was issued before each restore. Its paper is signed, so its number is not used again.
CREATE TABLE restores (last_form INTEGER NOT NULL);

-- Each decision that was no longer the saved one when the workspace came from schema 2.
CREATE TABLE upgrade_changes (
    test INTEGER PRIMARY KEY,
    owed_before TEXT,
    allowed_before REAL,
    owed TEXT,
    allowed_advance REAL
);

CREATE TRIGGER records_are_not_changed BEFORE UPDATE ON records
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;
CREATE TRIGGER records_are_not_deleted BEFORE DELETE ON records
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;
CREATE TRIGGER records_are_not_replaced BEFORE INSERT ON records
WHEN EXISTS (SELECT 1 FROM records WHERE shelf = NEW.shelf AND version = NEW.version)
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;

CREATE TRIGGER forms_are_not_changed BEFORE UPDATE ON forms
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;
CREATE TRIGGER forms_are_not_deleted BEFORE DELETE ON forms
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;
CREATE TRIGGER forms_are_not_replaced BEFORE INSERT ON forms
WHEN EXISTS (SELECT 1 FROM forms WHERE number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'the book is append-only'); END;

-- upgrading.py turns these into records, and then drops them.
ALTER TABLE test_files RENAME TO old_files;
ALTER TABLE face_tests RENAME TO old_tests;
ALTER TABLE advances RENAME TO old_advances;
ALTER TABLE test_readings RENAME TO old_readings;
