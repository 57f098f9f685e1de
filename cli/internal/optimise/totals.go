package optimise

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

// Totals is what a pipeline did to a file.
type Totals struct {
	Functions int
	Skipped   int // for being optnone

	mu            sync.Mutex
	before, after int
	infos         []pass.Info
	stats         []passes.Stats // like infos
	order         []int          // of the passes, by first mention
}

func newTotals(registry *passes.Registry, pipeline *passes.Pipeline) *Totals {
	t := &Totals{infos: registry.Passes()}
	for _, info := range t.infos {
		t.stats = append(t.stats, passes.Stats{Rewrites: make([]uint64, len(info.Rewrites))})
	}
	for _, step := range pipeline.Steps() {
		if !slices.Contains(t.order, step.Pass) {
			t.order = append(t.order, step.Pass)
		}
	}
	return t
}

func (t *Totals) addFunc(before, after int, optnone bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Functions++
	t.before += before
	t.after += after
	if optnone && len(t.order) > 0 {
		t.Skipped++
	}
}

func (t *Totals) addPasses(stats []passes.Stats) {
	t.mu.Lock()
	defer t.mu.Unlock()
	passes.AddStats(t.stats, stats)
}

// Write prints a row for each pass, and under it the rewrites that fired.
func (t *Totals) Write(w io.Writer) error {
	text := fmt.Appendf(nil, "%-20s %9s %9s %9s %10s\n", "pass", "runs", "changed", "removed", "ms")
	for _, i := range t.order {
		s := t.stats[i]
		text = fmt.Appendf(text, "%-20s %9d %9d %9d %10.2f\n", t.infos[i].Name, s.Runs, s.Changes, s.Removed, s.Time.Seconds()*1e3)
		for j, count := range s.Rewrites {
			if count > 0 {
				text = fmt.Appendf(text, "  %8d %s\n", count, t.infos[i].Rewrites[j])
			}
		}
	}
	_, err := fmt.Fprintf(w, "%sfunctions: %d, instructions: %d -> %d\n", text, t.Functions, t.before, t.after)
	return err
}
