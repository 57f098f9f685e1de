-- A difference keeps only its input in verdict_reason. The message says what differs too.
CREATE VIEW verdicts AS
SELECT run.id                      AS run_id,
       series.workload             AS workload,
       module.name                 AS module,
       outcome.function            AS function,
       series.pipeline             AS pipeline,
       nullif(outcome.verdict, '') AS verdict,
       CASE WHEN outcome.verdict = 'differs' AND outcome.message != '' THEN outcome.message
            WHEN outcome.verdict != '' THEN nullif(outcome.verdict_reason, '') END AS reason,
       CASE WHEN outcome.verdict != '' THEN outcome.blocks_checked END AS blocks,
       CASE WHEN outcome.verdict != '' THEN outcome.blocks_reached END AS blocks_reached
FROM run
JOIN series  ON series.run_id = run.id
JOIN sample  ON sample.series_id = series.id
JOIN outcome ON outcome.id = sample.outcome_id
JOIN module  ON module.id = outcome.module_id
WHERE run.finished IS NOT NULL AND run.shards = 0 AND NOT run.pruned;
