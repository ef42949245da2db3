-- What the engineer has said about a header or a note, for the next sheet that has it.
CREATE TABLE answers (
    kind TEXT NOT NULL CHECK (kind IN ('map', 'unit', 'harmless')),
    folded TEXT NOT NULL,
    subject TEXT NOT NULL,
    answer TEXT NOT NULL,
    largest REAL,
    given_at TEXT NOT NULL,
    PRIMARY KEY (kind, folded)
);

-- A record's lines in the list, in both languages, as JSON. Null in a record of version 1.
ALTER TABLE assessments ADD COLUMN summary TEXT;

-- What the board's tests were read from: a file, or rows as JSON, which have no name.
CREATE TABLE test_files (
    number INTEGER PRIMARY KEY,
    name TEXT,
    test_count INTEGER NOT NULL,
    options BLOB NOT NULL,
    content BLOB NOT NULL
);

-- Every version of every test. The versions of one test share the number of its first.
CREATE TABLE face_tests (
    number INTEGER PRIMARY KEY,
    lineage INTEGER NOT NULL,
    standing TEXT NOT NULL CHECK (standing IN ('saved', 'disputed', 'withdrawn')),
    saved_at TEXT NOT NULL,
    reason TEXT NOT NULL,
    simulated INTEGER NOT NULL,
    file INTEGER NOT NULL REFERENCES test_files,
    place INTEGER NOT NULL,
    heading TEXT NOT NULL,
    owed TEXT,
    allowed_advance REAL
);

CREATE TABLE advances (
    number INTEGER PRIMARY KEY,
    lineage INTEGER NOT NULL REFERENCES face_tests,
    saved_at TEXT NOT NULL,
    total REAL NOT NULL,
    note TEXT NOT NULL
);

-- Each version as last judged. It is worked out again from its file when the program or the rules change.
CREATE TABLE test_readings (
    test INTEGER PRIMARY KEY REFERENCES face_tests,
    file INTEGER NOT NULL REFERENCES test_files,
    place INTEGER NOT NULL,
    edition TEXT NOT NULL,
    occasion TEXT NOT NULL,
    content TEXT NOT NULL,
    advance REAL,
    judged BLOB NOT NULL
);

CREATE TABLE board_model (only INTEGER PRIMARY KEY CHECK (only = 1), model_id TEXT REFERENCES models);

CREATE TRIGGER test_files_are_not_changed BEFORE UPDATE ON test_files
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER test_files_are_not_deleted BEFORE DELETE ON test_files
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER test_files_are_not_replaced BEFORE INSERT ON test_files
WHEN EXISTS (SELECT 1 FROM test_files WHERE number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;

CREATE TRIGGER face_tests_are_not_changed BEFORE UPDATE ON face_tests
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER face_tests_are_not_deleted BEFORE DELETE ON face_tests
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER face_tests_are_not_replaced BEFORE INSERT ON face_tests
WHEN EXISTS (SELECT 1 FROM face_tests WHERE number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;

CREATE TRIGGER advances_are_not_changed BEFORE UPDATE ON advances
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER advances_are_not_deleted BEFORE DELETE ON advances
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
CREATE TRIGGER advances_are_not_replaced BEFORE INSERT ON advances
WHEN EXISTS (SELECT 1 FROM advances WHERE number = NEW.number)
BEGIN SELECT RAISE(ABORT, 'tests are append-only'); END;
