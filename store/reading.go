package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/optbench/optbench/internal/metric"
)

// Reading returns the results of a module as a finished run stored them under a [ModuleResult.Reading], if one did.
// The batch has the exact values only. Its listings and verdicts are stored already.
func (w *Writer) Reading(ctx context.Context, module string, reading uint64) (b Batch, found bool, err error) {
	s, whole := w.store, ModuleResult{Module: module, Reading: reading}
	var run, series, moduleID int64
	err = s.db.QueryRowContext(ctx, `SELECT run.id, series.id, module.id, metrics, input_hash, is_empty
		FROM module_sample INDEXED BY module_sample_reading CROSS JOIN module ON module.id = module_id
		CROSS JOIN series ON series.id = series_id CROSS JOIN run ON run.id = run_id
		WHERE reading = ? AND reading != 0 AND module.name = ? AND finished IS NOT NULL AND shards = 0 AND NOT pruned
		ORDER BY series_id DESC LIMIT 1`, int64(reading), module).
		Scan(&run, &series, &moduleID, valuesColumn{s, &whole.Values}, (*hash)(&whole.InputHash), &whole.Empty)
	if errors.Is(err, sql.ErrNoRows) {
		return b, false, nil
	} else if err != nil {
		return b, false, s.wrap(err)
	}
	for key := range whole.Values {
		if key.Metric().Source == metric.Meter {
			delete(whole.Values, key)
		}
	}
	b.Modules = []ModuleResult{whole}
	b.Results, err = collect(ctx, s.db, s.resultFields, `SELECT ?3, metrics, compile_ns, 0, `+outcomeColumns+`
		FROM outcome CROSS JOIN sample ON series_id = ?1 AND outcome_id = outcome.id WHERE module_id = ?2`, series, moduleID, module)
	if err != nil {
		return Batch{}, false, s.wrap(err)
	}
	if err = s.CheckDetail(ctx, run); errors.Is(err, ErrPruned) {
		return Batch{}, false, nil
	}
	return b, err == nil, err
}
