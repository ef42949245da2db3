-- Large values come last, so that listing a table does not read them.
CREATE TABLE models (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    added_at TEXT NOT NULL,
    listed INTEGER NOT NULL,
    example INTEGER NOT NULL,
    summary TEXT NOT NULL,
    content BLOB NOT NULL
);

CREATE TABLE assessments (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    saved_at TEXT NOT NULL,
    label TEXT NOT NULL,
    note TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    warning TEXT,
    model_id TEXT,
    rule_edition TEXT NOT NULL,
    simulated INTEGER NOT NULL,
    input_name TEXT NOT NULL,
    input_sha256 TEXT NOT NULL,
    readings TEXT NOT NULL,
    options TEXT NOT NULL,
    search_text TEXT NOT NULL,
    result TEXT NOT NULL,
    report TEXT NOT NULL,
    input BLOB NOT NULL
);

CREATE TRIGGER assessments_are_not_changed BEFORE UPDATE ON assessments
BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;

CREATE TRIGGER assessments_are_not_deleted BEFORE DELETE ON assessments
BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;

-- INSERT OR REPLACE deletes without firing the trigger above.
CREATE TRIGGER assessments_are_not_replaced BEFORE INSERT ON assessments
WHEN EXISTS (SELECT 1 FROM assessments WHERE number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
