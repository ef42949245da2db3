-- A workspace of schema version 1, with its long values cut short. Every later version must open it.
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

INSERT INTO models VALUES (
    '0123456789ab', 'East wing', '2027-01-02T08:00:00+08:00', 1, 0,
    '{"id": "0123456789ab", "method": "monotone", "target": "intensity", "unit": "t", "levels": [],
      "inputs": ["gas_pressure"], "confidence": 0.9, "certified": true, "simulated": true, "rows": 400}',
    CAST('{"format": "outburst-model", "version": 1}' AS BLOB)
);

INSERT INTO assessments VALUES (
    1, '2027-01-02T08:30:00+08:00', '东翼', 'early shift', 1, 'danger', NULL, NULL, '2019', 1, 'face.csv', '00',
    'K1: 0.6', '{"wet": false}', '东翼 early shift', '{"rows": [{"row": 1, "verdict": "danger"}]}',
    '<p>Danger</p>', CAST('K1' || char(10) || '0.6' AS BLOB)
);

PRAGMA user_version = 1;
