-- The first five tables are those of SQLite's format 2, whose files explain their columns.

CREATE TABLE rooms (
    id BIGINT NOT NULL PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    name TEXT,
    listed BOOLEAN NOT NULL,
    public BOOLEAN NOT NULL,
    game TEXT NOT NULL,
    seed BIGINT NOT NULL,
    options BYTEA NOT NULL,
    capacity BIGINT,
    charter TEXT NOT NULL,
    made BIGINT NOT NULL,
    visited BIGINT
);
CREATE UNIQUE INDEX public_rooms ON rooms (game) WHERE public;
CREATE INDEX listed_rooms ON rooms (COALESCE(visited, made)) WHERE listed;

CREATE TABLE saves (
    room BIGINT NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
    game TEXT NOT NULL,
    key TEXT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (room, game, key)
);

CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    seen BIGINT NOT NULL
);
CREATE INDEX players_by_age ON players (seen);

CREATE TABLE bans (
    target TEXT NOT NULL PRIMARY KEY,
    reason TEXT NOT NULL,
    made BIGINT NOT NULL
);

CREATE TABLE avatars (
    id TEXT NOT NULL PRIMARY KEY,
    worn BIGINT NOT NULL,
    bytes BYTEA NOT NULL
);
CREATE INDEX avatars_by_age ON avatars (worn);

-- What a single server keeps as files in its data folder, by those files' names.
CREATE TABLE secrets (
    name TEXT NOT NULL PRIMARY KEY,
    text TEXT NOT NULL
);

-- One row for each run of a server. All times here are the database's own.
CREATE TABLE servers (
    id BIGINT NOT NULL PRIMARY KEY,
    -- JSON: how clients reach it.
    card TEXT NOT NULL,
    cores BIGINT NOT NULL,
    -- Whether it is stopping, and takes no rooms.
    leaving BOOLEAN NOT NULL,
    heard TIMESTAMPTZ NOT NULL,
    -- When its leases end, unless it renews them.
    until TIMESTAMPTZ NOT NULL
);

CREATE TABLE leases (
    room BIGINT NOT NULL PRIMARY KEY REFERENCES rooms (id) ON DELETE CASCADE,
    -- With none, or with one that has no row, the room is free.
    server BIGINT,
    -- Grows with each change of hands. A write that shows another number is refused.
    fence BIGINT NOT NULL,
    since TIMESTAMPTZ NOT NULL,
    players BIGINT NOT NULL
);
CREATE INDEX leases_by_server ON leases (server);

-- What one server has to tell another.
CREATE TABLE bulletins (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    server BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    -- JSON.
    text TEXT NOT NULL
);
