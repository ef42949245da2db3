-- Large values come last in a table, so that listing it does not read them.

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
