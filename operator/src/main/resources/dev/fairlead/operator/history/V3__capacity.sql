-- What the nodes had, and how much of that was out of service, as JSON. A row holds until the next one.
CREATE TABLE IF NOT EXISTS capacities (
    since    BIGINT  NOT NULL PRIMARY KEY,
    capacity VARCHAR NOT NULL
);
