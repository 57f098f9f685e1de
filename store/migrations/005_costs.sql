-- The instructions that a compiler executed on one module, or on a sample of its functions.
CREATE TABLE compile_count (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    module    TEXT NOT NULL,
    executed  INTEGER NOT NULL,
    weight    INTEGER NOT NULL, -- of the work that was counted
    missed    INTEGER NOT NULL, -- the counter failed on some of it
    PRIMARY KEY (series_id, module)
) WITHOUT ROWID;

ALTER TABLE series ADD COLUMN sample_share REAL NOT NULL DEFAULT 0; -- of the workload that valgrind counted
ALTER TABLE series ADD COLUMN program_hash INTEGER NOT NULL DEFAULT 0;

-- A digest of an output, and of all that was used to read it. An equal one needs no reading.
ALTER TABLE module_sample ADD COLUMN reading INTEGER NOT NULL DEFAULT 0;
CREATE INDEX module_sample_reading ON module_sample (reading) WHERE reading != 0;

-- What a gate found out about a cost that grew.
CREATE TABLE slowdown (
    head_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    base_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    metric  TEXT NOT NULL,
    data    TEXT NOT NULL, -- JSON
    PRIMARY KEY (head_id, base_id, metric)
) WITHOUT ROWID;
