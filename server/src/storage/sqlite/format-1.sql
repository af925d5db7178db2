-- Times are seconds since 1970.

CREATE TABLE rooms (
    -- Random, and never changed. The code can be.
    id BIGINT NOT NULL PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    name TEXT,
    listed BOOLEAN NOT NULL,
    -- Whether it is its game's public room, which has no owner.
    public BOOLEAN NOT NULL,
    game TEXT NOT NULL,
    -- The bits of an unsigned number.
    seed BIGINT NOT NULL,
    options BLOB NOT NULL,
    capacity INTEGER,
    -- JSON: the owner, and what they have decided.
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
    bytes BLOB NOT NULL,
    PRIMARY KEY (room, game, key)
);

CREATE TABLE players (
    -- A hash of their key, which is kept nowhere but on their device.
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    seen BIGINT NOT NULL
);
CREATE INDEX players_by_age ON players (seen);

-- Bans from the whole server. A room's own are in its charter.
CREATE TABLE bans (
    -- A player's id, an IPv4 address, or an IPv6 network of 64 bits.
    target TEXT NOT NULL PRIMARY KEY,
    reason TEXT NOT NULL,
    made BIGINT NOT NULL
);
