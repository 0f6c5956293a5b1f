-- What the attempts in `runs` really used, as the live API's JSON. One of which nothing was measured has no row.
-- The steps have a column of their own, since they can be many and most searches do without them.
-- To add columns to `runs`, H2 would copy all of it. Nor can H2 undo half a migration, so each statement may run twice.
CREATE TABLE IF NOT EXISTS measurements (
    run_job_uid VARCHAR NOT NULL,
    run_attempt INTEGER NOT NULL,
    run_ended   BIGINT  NOT NULL,
    measured    VARCHAR NOT NULL,
    steps       VARCHAR NOT NULL,
    PRIMARY KEY (run_job_uid, run_attempt)
);
CREATE INDEX IF NOT EXISTS measurements_by_end ON measurements (run_ended);
