package cli_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// same DIR DIR fails unless the last runs of two results folders are equal, times aside.
func same(ts *testscript.TestScript, _ bool, args []string) {
	want, wantErr := snapshot(context.Background(), ts.MkAbs(args[0]), -1)
	got, gotErr := snapshot(context.Background(), ts.MkAbs(args[1]), -1)
	ts.Check(errors.Join(wantErr, gotErr, firstDifference(got, want)))
}

func firstDifference(got, want []string) error {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("got  %s\nwant %s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("got %d lines, want %d", len(got), len(want))
	}
	return nil
}

// snapshot spells all that is deterministic about a run. Position -1 is the last.
func snapshot(ctx context.Context, results string, position int) (lines []string, err error) {
	db, err := store.OpenExisting(ctx, filepath.Join(results, store.FileName))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	runs, err := db.Runs(ctx)
	if err != nil || len(runs) == 0 {
		return nil, errors.Join(err, errors.New(results+" has no run"))
	}
	run := runs[(position+len(runs))%len(runs)]
	lines = []string{fmt.Sprint(run.Config, run.Workloads, run.Pipelines, run.Skipped)}
	all, err := db.Series(ctx, run.ID)
	for _, series := range all {
		more, seriesErr := snapshotSeries(ctx, db, series)
		lines, err = append(lines, more...), errors.Join(err, seriesErr)
	}
	return lines, err
}

func snapshotSeries(ctx context.Context, db *store.Store, series store.Series) (lines []string, err error) {
	untime := func(values metric.Values) {
		for key := range values {
			if key.Metric().Noisy {
				values[key] = 0
			}
		}
	}
	passes, passesErr := db.Passes(ctx, series)
	for i := range passes {
		passes[i].NS = 0
	}
	sizes, sizesErr := db.Sizes(ctx, series)
	for i := range sizes {
		sizes[i].NS = 0
	}
	modules, modulesErr := db.Modules(ctx, series)
	for i := range modules {
		modules[i].Part = 0
		untime(modules[i].Values)
	}
	rewrites, rewritesErr := db.Rewrites(ctx, series)
	for key, total := range series.Totals {
		if key.Metric().Noisy {
			total.Value = 0
			series.Totals[key] = total
		}
	}
	lines = []string{fmt.Sprint(series.Tally, series.Totals), fmt.Sprint(passes), fmt.Sprint(sizes), fmt.Sprint(modules), fmt.Sprint(rewrites)}
	err = db.EachResult(ctx, series, func(r store.Result) error {
		r.Part = 0
		untime(r.Values)
		trace, traceErr := db.Trace(ctx, series, store.TraceKey{Input: r.InputHash, Output: r.OutputHash})
		listing := ""
		if sampled := r.OutputHash%8 == 0 || series.Functions < 100; sampled { // to read one is to unpack many
			var listingErr error
			listing, listingErr = db.Listing(ctx, r.OutputHash)
			traceErr = errors.Join(traceErr, listingErr)
		}
		lines = append(lines, fmt.Sprint(r, trace, strings.Count(listing, "\n")))
		if errors.Is(traceErr, store.ErrNotFound) {
			return nil
		}
		return traceErr
	})
	return lines, errors.Join(err, passesErr, sizesErr, modulesErr, rewritesErr)
}
