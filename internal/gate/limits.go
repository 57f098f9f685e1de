package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

const compileTime report.Metric = "compile_time"

func totalLimits(totals config.Limits) map[report.Metric]float64 {
	limits := map[report.Metric]float64{}
	for metric, limit := range totals.ByKey() {
		if limit != nil {
			limits[report.Metric(metric)] = float64(*limit)
		}
	}
	return limits
}

// stepLimits returns a baseline, but for its run, with the limits of one change.
func stepLimits(g config.Gate) report.Baseline {
	b := report.Baseline{Limits: totalLimits(g.Limits)}
	if g.Function != nil {
		b.Limits["function"], b.AtLeast = float64(g.Function.Growth), g.Function.AtLeast
	}
	return b
}

func timed(b report.Baseline) bool {
	_, gated := b.Limits[compileTime]
	return gated
}

// acceptedFile returns the absolute path of the accepted regressions, and the one to show.
func (t *tracker) acceptedFile() (path, shown string) {
	if path = t.config.Gate.Accepted; path == "" {
		path = config.DefaultAccepted
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.config.Dir, path)
	}
	if inside, ok := t.inRepo(path); ok {
		return path, inside
	}
	return path, path
}

// accepted returns the working tree's entries as they stand against a commit.
// One that the commit has already was meant for an earlier change, and would
// otherwise let every later one through. Only a date keeps it in force, and
// never for a drift budget, whose start already holds what it accepted.
func (t *tracker) accepted(ctx context.Context, sha string, drift bool) (all []report.Acceptance, err error) {
	path, shown := t.acceptedFile()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := config.ParseAccepted(shown, data)
	data, _ = t.repo.File(ctx, sha, shown)
	merged, _ := config.ParseAccepted(shown, data) // a file that was broken there accepted nothing
	for _, e := range entries {
		a := report.Acceptance{
			Workload: e.Workload, Pipeline: e.Pipeline, Module: e.Module, Function: e.Function, Metric: report.Metric(e.Metric), Reason: e.Reason,
		}
		if e.Ceiling != nil {
			a.Ceiling = float64(*e.Ceiling)
		}
		switch {
		case e.Expires != "" && e.Expires < time.Now().UTC().Format(time.DateOnly):
			a.Lapsed = "expired on " + e.Expires
		case (e.Expires == "" || drift) && slices.ContainsFunc(merged, func(m config.Acceptance) bool { return reflect.DeepEqual(m, e) }):
			a.Lapsed = "was for an earlier change"
		}
		all = append(all, a)
	}
	return all, err
}
