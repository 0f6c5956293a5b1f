-- What an attempt really used, as the live API's JSON, or NULL if nothing was measured.
-- Its steps have a column of their own, since they can be many and most searches do without them.
ALTER TABLE runs ADD COLUMN measured VARCHAR;
ALTER TABLE runs ADD COLUMN steps VARCHAR;
