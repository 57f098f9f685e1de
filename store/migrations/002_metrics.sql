-- Metrics become data, so that a new one needs no new column.

DROP VIEW results;
DROP VIEW times;

-- A column named metrics holds the id of one of these lists, and then a number
-- for each of its keys, all separated by spaces. A metric that is not listed was not measured.
CREATE TABLE metric_list (
    id   INTEGER PRIMARY KEY,
    keys TEXT NOT NULL UNIQUE -- a JSON array
);

-- The lists that schema 1 could have. The bits of id - 1 stand for code bytes, spills and executed.
WITH variant (n) AS (VALUES (0), (1), (3), (4), (5), (7))
INSERT INTO metric_list
SELECT n + 1,
       '["instructions","blocks","loads","stores","calls","guards","heap_allocations","indirect_calls","retains","releases","frame_state"'
       || iif(n & 1, ',"code_bytes"', '') || iif(n & 2, ',"spills","frame_bytes"', '') || iif(n & 4, ',"executed"', '') || ']'
FROM variant;
INSERT INTO metric_list VALUES (9, '[]'), (10, '["compile_time","peak_memory"]');

ALTER TABLE outcome RENAME TO old_outcome;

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
    instructions        INTEGER, -- these two repeat metrics, for the results view
    code_bytes          INTEGER,
    metrics             TEXT NOT NULL,
    no_size             TEXT NOT NULL,
    verdict             TEXT NOT NULL,
    verdict_reason      TEXT NOT NULL,
    blocks_checked      INTEGER NOT NULL,
    blocks_reached      INTEGER NOT NULL,
    executed_before     INTEGER NOT NULL,
    pass                TEXT NOT NULL,
    message             TEXT NOT NULL,
    UNIQUE (module_id, digest)
);

-- Schema 1 wrote 0 for the spills of what only llc had sized.
WITH sized_by_llc AS (
    SELECT outcome_id FROM series CROSS JOIN sample ON series_id = series.id
    WHERE run_id IN (SELECT id FROM run WHERE codegen LIKE 'llc%')
), sized_by_us AS (
    SELECT outcome_id FROM series CROSS JOIN sample ON series_id = series.id WHERE codegen_ns IS NOT NULL
), measured AS (
    SELECT *, status IN ('ok', 'miscompile') AS counted, verdict = 'same' AS ran, code_bytes IS NOT NULL AS sized,
           CASE WHEN code_bytes IS NULL THEN 0 WHEN id NOT IN sized_by_llc THEN 1 ELSE id IN sized_by_us END AS framed
    FROM old_outcome
)
INSERT INTO outcome
SELECT id, module_id, digest, function, status, input_hash, output_hash, instructions_before, iif(counted, instructions, NULL), code_bytes,
       iif(counted,
           printf('%d %d %d %d %d %d %d %d %d %d %d %d', 1 + sized + 2 * framed + 4 * ran,
                  instructions, blocks, loads, stores, calls, guards, heap_allocations, indirect_calls, retains, releases, frame_state)
           || iif(sized, ' ' || code_bytes, '') || iif(framed, ' ' || spills || ' ' || frame_bytes, '') || iif(ran, ' ' || executed, ''),
           '9'),
       no_size, verdict, verdict_reason, blocks_checked, blocks_reached, executed_before, pass, message
FROM measured;
DROP TABLE old_outcome;

ALTER TABLE module_sample ADD COLUMN metrics TEXT NOT NULL DEFAULT '9';
UPDATE module_sample SET metrics = printf('10 %d %d', compile_ns, peak_bytes) WHERE compile_ns IS NOT NULL AND peak_bytes IS NOT NULL;
ALTER TABLE module_sample DROP COLUMN compile_ns;
ALTER TABLE module_sample DROP COLUMN peak_bytes;

ALTER TABLE total RENAME TO old_total;

-- How the functions of a series fared. Written when a run finishes.
CREATE TABLE tally (
    series_id           INTEGER PRIMARY KEY REFERENCES series ON DELETE CASCADE,
    functions           INTEGER NOT NULL,
    failed              INTEGER NOT NULL,
    removed             INTEGER NOT NULL,
    instructions_before INTEGER NOT NULL,
    checked             INTEGER NOT NULL,
    inconclusive        INTEGER NOT NULL,
    blocks_checked      INTEGER NOT NULL,
    blocks_reached      INTEGER NOT NULL,
    executed_before     INTEGER NOT NULL
);
INSERT INTO tally
SELECT series_id, functions, failed, removed, instructions_before, checked, inconclusive, blocks_checked, blocks_reached, executed_before FROM old_total;

-- One metric of a series, over what did not fail. It grows as results are written.
CREATE TABLE total (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    metric    TEXT NOT NULL,
    value     INTEGER,          -- NULL if it was looked for, and nothing had it
    functions INTEGER NOT NULL, -- that had it
    modules   INTEGER NOT NULL, -- that had it as a whole
    complete  INTEGER NOT NULL, -- set when the run finishes
    PRIMARY KEY (series_id, metric)
) WITHOUT ROWID;

WITH t AS MATERIALIZED (
    SELECT old_total.*, codegen_ns, command, run.codegen NOT IN ('', 'none') AS generated, functions - failed - removed AS ok,
           failed = 0 AND NOT EXISTS (SELECT 1 FROM skipped WHERE skipped.run_id = run.id AND skipped.workload = series.workload) AS whole,
           (SELECT count(*) FROM module_sample WHERE module_sample.series_id = series.id AND metrics != '9') AS modules
    FROM old_total JOIN series ON series.id = series_id JOIN run ON run.id = series.run_id
    JOIN pipeline ON pipeline.run_id = run.id AND pipeline.name = series.pipeline JOIN definition ON definition.id = definition_id
)
INSERT INTO total
SELECT series_id, 'instructions', iif(failed > 0 AND failed = functions, NULL, instructions), ok, 0, whole FROM t
UNION ALL
SELECT series_id, key, value, ok, 0, whole FROM t, json_each(json_object(
    'blocks', blocks, 'loads', loads, 'stores', stores, 'calls', calls, 'guards', guards, 'heap_allocations', heap_allocations,
    'indirect_calls', indirect_calls, 'retains', retains, 'releases', releases, 'frame_state', frame_state)) WHERE ok > 0
UNION ALL
SELECT series_id, 'code_bytes', ifnull(code_bytes, iif(removed = functions, 0, NULL)), ok - unsized, 0, whole AND unsized = 0
FROM t WHERE generated OR code_bytes IS NOT NULL
UNION ALL
SELECT series_id, key, value, ok - unsized, 0, whole AND unsized = 0
FROM t, json_each(json_object('spills', spills, 'frame_bytes', frame_bytes)) WHERE codegen_ns IS NOT NULL AND code_bytes IS NOT NULL
UNION ALL
SELECT series_id, 'executed', executed, checked, 0, whole AND checked = ok FROM t WHERE checked > 0
UNION ALL
SELECT series_id, 'compile_time', compile_ns, iif(command, 0, ok), modules, whole FROM t WHERE compile_ns IS NOT NULL
UNION ALL
SELECT series_id, 'peak_memory', peak_bytes, 0, modules, whole FROM t WHERE peak_bytes IS NOT NULL
UNION ALL
SELECT series_id, 'codegen_time', codegen_ns, 0, 0, whole AND unsized = 0 FROM t WHERE codegen_ns IS NOT NULL;
DROP TABLE old_total;
ALTER TABLE series DROP COLUMN codegen_ns;

ALTER TABLE definition RENAME TO old_definition;
ALTER TABLE pipeline RENAME TO old_pipeline;

CREATE TABLE definition (
    id    INTEGER PRIMARY KEY,
    kind  TEXT NOT NULL, -- of the engine
    scope TEXT NOT NULL, -- what the engine optimises as one: function or module
    text  TEXT NOT NULL,
    steps TEXT NOT NULL, -- a JSON array
    UNIQUE (kind, scope, text, steps)
);
INSERT INTO definition SELECT id, iif(command, 'command', 'passes'), iif(command, 'module', 'function'), text, steps FROM old_definition;

CREATE TABLE pipeline (
    run_id        INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    name          TEXT NOT NULL,
    definition_id INTEGER NOT NULL REFERENCES definition,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;
INSERT INTO pipeline SELECT * FROM old_pipeline;
DROP TABLE old_pipeline;
DROP TABLE old_definition;

ALTER TABLE run ADD COLUMN provenance TEXT NOT NULL DEFAULT '{}'; -- JSON
UPDATE run SET provenance = json_object(
    'edits', printf('%016x', source_digest),
    'doubt', 'the release that stored it did not look at untracked files or outside programs');
ALTER TABLE run DROP COLUMN source_digest;
ALTER TABLE run DROP COLUMN program_digest;

-- Of the counts of managed code, schema 1 kept only the change.
UPDATE ablation SET data = json_set(data, '$.Omissions', json((
    SELECT json_group_array(json_object(
        'Pass', value ->> 'Pass', 'PassNS', value ->> 'PassNS', 'FailedWith', value ->> 'FailedWith', 'Failed', value ->> 'Failed',
        'Sums', json_object(
            'instructions', value -> 'Instructions', 'code_bytes', value -> 'CodeBytes', 'compile_time', value -> 'CompileNS',
            'guards', json_object('Head', value ->> '$.Managed.Guards'),
            'heap_allocations', json_object('Head', value ->> '$.Managed.HeapAllocations'),
            'indirect_calls', json_object('Head', value ->> '$.Managed.IndirectCalls'),
            'retains', json_object('Head', value ->> '$.Managed.Retains'),
            'releases', json_object('Head', value ->> '$.Managed.Releases'),
            'frame_state', json_object('Head', value ->> '$.Managed.FrameState'))))
    FROM json_each(data, '$.Omissions'))));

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
       CASE WHEN outcome.status = 'removed' THEN 0 ELSE outcome.instructions END AS instructions,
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

CREATE VIEW totals AS
SELECT run.id          AS run_id,
       series.workload AS workload,
       series.pipeline AS pipeline,
       total.metric    AS metric,
       total.value     AS value,
       total.complete  AS complete
FROM run
JOIN series ON series.run_id = run.id
JOIN total  ON total.series_id = series.id
WHERE run.finished IS NOT NULL AND run.shards = 0;
