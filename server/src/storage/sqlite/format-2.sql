CREATE TABLE avatars (
    -- The start of the uploaded file's SHA-256.
    id TEXT NOT NULL PRIMARY KEY,
    -- When it was last asked for, to within a day.
    worn BIGINT NOT NULL,
    -- What clients are sent, which begins with its own version.
    bytes BLOB NOT NULL
);
CREATE INDEX avatars_by_age ON avatars (worn);
