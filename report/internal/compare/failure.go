package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/optbench/optbench/store"
)

// A Failure is one thing that went wrong. A command that fails takes every
// function of its module with it, and that is still one failure.
type Failure struct {
	*store.Result        // of the function to blame, or else the first
	Functions     int64  // that it cost
	Unplaced      bool   // it cost the whole module, and no function is known to be to blame
	Log           string // all that is kept of what a command printed; see [AddLogs]
}

// group makes failures of the results of one series, which fail or have no size. Those whose pass is known come first.
func group(results []*store.Result, pipeline store.Pipeline) (failures []Failure) {
	ofModule := map[string]int{}
	for _, r := range results {
		whole := pipeline.Scope == store.ModuleScope && r.Status.Failed() && r.Status != store.Miscompile
		at, seen := ofModule[r.Module]
		if !whole || !seen {
			failures = append(failures, Failure{Result: r, Functions: 1, Unplaced: whole && r.Function == store.WholeModule})
			if whole {
				ofModule[r.Module] = len(failures) - 1
			}
			continue
		}
		// If the command said which function it was on, only that one has a pass.
		f := &failures[at]
		f.Functions, f.Unplaced = f.Functions+1, r.Pass == f.Pass
		if f.Pass == "" && r.Pass != "" {
			f.Result = r
		}
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return min(len(b.Pass), 1) - min(len(a.Pass), 1) })
	return failures
}

// Failures returns what newly fails in the series, or lost its size.
func (s *Series) Failures() []Failure {
	var results []*store.Result
	for _, f := range slices.Concat(s.Of(NewlyFailing), s.Of(LostSize)) {
		results = append(results, f.Head)
	}
	return group(results, s.HeadPipeline)
}

// LoadFailures returns the first few failures of a series of a run.
func LoadFailures(ctx context.Context, db *store.Store, run store.Run, series store.Series, most int) ([]Failure, error) {
	const largeModule = 10_000 // functions
	pipeline, limit := run.Pipeline(series.Pipeline), most
	if pipeline.Scope == store.ModuleScope {
		limit *= largeModule
	}
	stored, err := db.Failures(ctx, series, limit)
	if err != nil {
		return nil, err
	}
	results := make([]*store.Result, len(stored))
	for i := range stored {
		results[i] = &stored[i]
	}
	failures := group(results, pipeline)
	failures = failures[:min(len(failures), most)]
	return failures, AddLogs(ctx, db, series, failures)
}

// AddLogs gives each failure of a whole module its log.
func AddLogs(ctx context.Context, db *store.Store, series store.Series, failures []Failure) error {
	if len(failures) == 0 {
		return nil
	}
	modules, err := db.Modules(ctx, series)
	logs := map[string]string{}
	for _, m := range modules {
		logs[m.Module] = m.Message
	}
	for i, f := range failures {
		failures[i].Log = logs[f.Module]
	}
	return err
}

// Culprit returns the function to blame, or "" if there is none.
func (f Failure) Culprit() string {
	if f.Unplaced {
		return ""
	}
	return f.Function
}

// Words says in a word and a line what went wrong.
func (f Failure) Words() (status, message string) {
	if !f.Status.Failed() {
		return "no size", f.NoSize
	}
	message, _, _ = strings.Cut(strings.TrimSpace(cmp.Or(f.Message, f.Check.Reason)), "\n")
	return string(f.Status), strings.TrimSpace(message)
}
