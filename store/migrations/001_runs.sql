-- Hashes are the 64 bits of an unsigned number in a signed INTEGER. Dates are
-- nanoseconds since 1970, but for committed, which is in seconds.

CREATE TABLE run (
    id              INTEGER PRIMARY KEY,
    uid             TEXT NOT NULL UNIQUE,
    label           TEXT NOT NULL,
    started         INTEGER NOT NULL,
    finished        INTEGER,
    commit_sha      TEXT NOT NULL,
    parents         TEXT NOT NULL, -- separated by spaces
    subject         TEXT NOT NULL,
    committed       INTEGER,
    corrected       INTEGER, -- later than that of every ancestor
    dirty           INTEGER NOT NULL,
    toolchain       TEXT NOT NULL,
    host            TEXT NOT NULL,
    os              TEXT NOT NULL,
    arch            TEXT NOT NULL,
    cpu             TEXT NOT NULL,
    cores           INTEGER NOT NULL,
    memory_bytes    INTEGER NOT NULL,
    worker_hash     INTEGER NOT NULL,
    worker_revision TEXT NOT NULL,
    worker_modified INTEGER NOT NULL,
    codegen         TEXT NOT NULL,
    jobs            INTEGER NOT NULL,
    shard           INTEGER NOT NULL,
    shards          INTEGER NOT NULL, -- 0 for a whole run
    source_digest   INTEGER NOT NULL,
    program_digest  INTEGER NOT NULL,
    resumable       INTEGER NOT NULL, -- unit says exactly what it holds
    pruned          INTEGER NOT NULL, -- its samples are gone, or going
    config_tracked  INTEGER NOT NULL,
    config          TEXT NOT NULL
);

CREATE TABLE workload (
    run_id    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    kind      TEXT NOT NULL,
    synthetic INTEGER NOT NULL,
    digest    INTEGER NOT NULL,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- The inputs that a run left out, because they could not be read.
CREATE TABLE skipped (
    run_id   INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    workload TEXT NOT NULL,
    module   TEXT NOT NULL,
    cause    TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- Where the times of a run were taken, if it was merged or moved to another machine.
CREATE TABLE part (
    run_id       INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    uid          TEXT NOT NULL, -- of the shard; empty if the part was none
    shard        INTEGER NOT NULL,
    shards       INTEGER NOT NULL,
    started      INTEGER NOT NULL,
    jobs         INTEGER NOT NULL,
    host         TEXT NOT NULL,
    os           TEXT NOT NULL,
    arch         TEXT NOT NULL,
    cpu          TEXT NOT NULL,
    cores        INTEGER NOT NULL,
    memory_bytes INTEGER NOT NULL,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- The units of work that an unfinished run has stored, each whole.
CREATE TABLE unit (
    run_id INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    number INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE definition (
    id      INTEGER PRIMARY KEY,
    command INTEGER NOT NULL,
    text    TEXT NOT NULL,
    steps   TEXT NOT NULL, -- a JSON array
    UNIQUE (command, text, steps)
);

CREATE TABLE pipeline (
    run_id        INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    name          TEXT NOT NULL,
    definition_id INTEGER NOT NULL REFERENCES definition,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- One workload under one pipeline in one run.
CREATE TABLE series (
    id         INTEGER PRIMARY KEY,
    run_id     INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    workload   TEXT NOT NULL,
    pipeline   TEXT NOT NULL,
    codegen_ns INTEGER, -- so far; nothing reads it by function, and there it would be a fifth of a sample
    UNIQUE (run_id, workload, pipeline)
);

CREATE TABLE module (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

-- All that is deterministic about a result, shared by every run that repeats it.
-- References to module and outcome are not declared: enforcing them on delete
-- would take an index as large as the sample table.
CREATE TABLE outcome (
    id                  INTEGER PRIMARY KEY,
    module_id           INTEGER NOT NULL,
    digest              INTEGER NOT NULL, -- of all the columns below
    function            TEXT NOT NULL,
    status              TEXT NOT NULL,
    input_hash          INTEGER NOT NULL,
    output_hash         INTEGER NOT NULL,
    instructions_before INTEGER NOT NULL,
    instructions        INTEGER NOT NULL,
    code_bytes          INTEGER,
    no_size             TEXT NOT NULL,
    blocks              INTEGER NOT NULL,
    loads               INTEGER NOT NULL,
    stores              INTEGER NOT NULL,
    calls               INTEGER NOT NULL,
    guards              INTEGER NOT NULL,
    heap_allocations    INTEGER NOT NULL,
    indirect_calls      INTEGER NOT NULL,
    retains             INTEGER NOT NULL,
    releases            INTEGER NOT NULL,
    frame_state         INTEGER NOT NULL,
    spills              INTEGER NOT NULL,
    frame_bytes         INTEGER NOT NULL,
    verdict             TEXT NOT NULL,
    blocks_checked      INTEGER NOT NULL,
    blocks_reached      INTEGER NOT NULL,
    executed_before     INTEGER NOT NULL,
    executed            INTEGER NOT NULL,
    verdict_reason      TEXT NOT NULL,
    pass                TEXT NOT NULL,
    message             TEXT NOT NULL,
    UNIQUE (module_id, digest)
);

-- The only table that grows by a row for each result of each run.
CREATE TABLE sample (
    series_id  INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    outcome_id INTEGER NOT NULL,
    compile_ns INTEGER,
    part       INTEGER NOT NULL,
    PRIMARY KEY (series_id, outcome_id)
) WITHOUT ROWID;

CREATE TABLE module_sample (
    series_id  INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    module_id  INTEGER NOT NULL,
    compile_ns INTEGER,
    peak_bytes INTEGER,
    message    TEXT NOT NULL,
    part       INTEGER NOT NULL,
    PRIMARY KEY (series_id, module_id)
) WITHOUT ROWID;

-- Of the rows with one definition, input and output, a run's is the last whose since_run is at most its id.
CREATE TABLE trace (
    id            INTEGER PRIMARY KEY,
    definition_id INTEGER NOT NULL,
    input_hash    INTEGER NOT NULL,
    output_hash   INTEGER NOT NULL,
    since_run     INTEGER NOT NULL,
    route         INTEGER NOT NULL,
    steps         BLOB NOT NULL,
    UNIQUE (definition_id, input_hash, output_hash, since_run)
);

-- What the checker has concluded so far. It is only a cache: any row may be deleted.
CREATE TABLE verdict (
    input_hash      INTEGER NOT NULL,
    output_hash     INTEGER NOT NULL,
    checker         INTEGER NOT NULL, -- its version
    scope           INTEGER NOT NULL,
    verdict         TEXT NOT NULL,
    reason          TEXT NOT NULL,
    blocks          INTEGER NOT NULL,
    blocks_reached  INTEGER NOT NULL,
    executed_before INTEGER NOT NULL,
    executed        INTEGER NOT NULL,
    PRIMARY KEY (input_hash, output_hash, checker, scope)
) WITHOUT ROWID;

-- Written when a run finishes.
CREATE TABLE total (
    series_id           INTEGER PRIMARY KEY REFERENCES series ON DELETE CASCADE,
    functions           INTEGER NOT NULL,
    failed              INTEGER NOT NULL,
    removed             INTEGER NOT NULL,
    unsized             INTEGER NOT NULL,
    instructions_before INTEGER NOT NULL,
    instructions        INTEGER NOT NULL,
    blocks              INTEGER NOT NULL,
    loads               INTEGER NOT NULL,
    stores              INTEGER NOT NULL,
    calls               INTEGER NOT NULL,
    guards              INTEGER NOT NULL,
    heap_allocations    INTEGER NOT NULL,
    indirect_calls      INTEGER NOT NULL,
    retains             INTEGER NOT NULL,
    releases            INTEGER NOT NULL,
    frame_state         INTEGER NOT NULL,
    code_bytes          INTEGER,
    spills              INTEGER NOT NULL,
    frame_bytes         INTEGER NOT NULL,
    checked             INTEGER NOT NULL,
    inconclusive        INTEGER NOT NULL,
    blocks_checked      INTEGER NOT NULL,
    blocks_reached      INTEGER NOT NULL,
    executed_before     INTEGER NOT NULL,
    executed            INTEGER NOT NULL,
    compile_ns          INTEGER,
    peak_bytes          INTEGER
);

CREATE TABLE pass_total (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    step      INTEGER NOT NULL,
    pass      TEXT NOT NULL,
    runs      INTEGER NOT NULL,
    changed   INTEGER NOT NULL,
    ns        INTEGER NOT NULL,
    removed   INTEGER NOT NULL,
    PRIMARY KEY (series_id, step, pass)
) WITHOUT ROWID;

CREATE TABLE rewrite_total (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    pass      TEXT NOT NULL,
    rewrite   TEXT NOT NULL,
    count     INTEGER NOT NULL,
    PRIMARY KEY (series_id, pass, rewrite)
) WITHOUT ROWID;

CREATE TABLE size_total (
    series_id    INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    pass         TEXT NOT NULL,
    class        INTEGER NOT NULL,
    functions    INTEGER NOT NULL,
    instructions INTEGER NOT NULL,
    ns           INTEGER NOT NULL,
    PRIMARY KEY (series_id, pass, class)
) WITHOUT ROWID;

-- The texts of many outputs, in one zstd frame.
CREATE TABLE pack (
    id   INTEGER PRIMARY KEY,
    data BLOB NOT NULL
);

-- Where the text of the output with a hash lies in a pack, once that is unpacked.
CREATE TABLE listing (
    hash    INTEGER PRIMARY KEY,
    pack_id INTEGER NOT NULL,
    start   INTEGER NOT NULL,
    length  INTEGER NOT NULL
);

CREATE TABLE ablation (
    workload TEXT NOT NULL,
    pipeline TEXT NOT NULL,
    data     TEXT NOT NULL, -- JSON
    PRIMARY KEY (workload, pipeline)
);

CREATE VIEW results AS
SELECT run.id                     AS run_id,
       nullif(run.label, '')      AS label,
       nullif(run.commit_sha, '') AS commit_sha,
       series.workload            AS workload,
       module.name                AS module,
       outcome.function           AS function,
       series.pipeline            AS pipeline,
       outcome.status             AS status,
       outcome.instructions_before AS instructions_before,
       CASE WHEN outcome.status IN ('ok', 'miscompile', 'removed') THEN outcome.instructions END AS instructions,
       outcome.code_bytes         AS code_bytes,
       sample.compile_ns          AS compile_ns,
       CASE WHEN outcome.output_hash != 0 THEN printf('%016x', outcome.output_hash) END AS output_hash
FROM run
JOIN series  ON series.run_id = run.id
JOIN sample  ON sample.series_id = series.id
JOIN outcome ON outcome.id = sample.outcome_id
JOIN module  ON module.id = outcome.module_id
WHERE run.finished IS NOT NULL AND run.shards = 0 AND NOT run.pruned;

CREATE VIEW times AS
SELECT run.id                        AS run_id,
       series.workload               AS workload,
       module.name                   AS module,
       outcome.function              AS function,
       series.pipeline               AS pipeline,
       sample.compile_ns             AS compile_ns,
       ifnull(part.host, run.host)   AS host,
       ifnull(part.os, run.os)       AS os,
       ifnull(part.arch, run.arch)   AS arch,
       ifnull(part.cpu, run.cpu)     AS cpu,
       ifnull(part.cores, run.cores) AS cores,
       CASE WHEN part.shards > 0 THEN part.shard END AS shard
FROM run
JOIN series  ON series.run_id = run.id
JOIN sample  ON sample.series_id = series.id
JOIN outcome ON outcome.id = sample.outcome_id
JOIN module  ON module.id = outcome.module_id
LEFT JOIN part ON part.run_id = run.id AND part.position = sample.part
WHERE run.finished IS NOT NULL AND run.shards = 0 AND NOT run.pruned;
