package reduce

import (
	"context"
	"os"
	"slices"

	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/reduce/internal/shrink"
)

// advance lets the first passes of the base do the shrinking: they promote slots and inline callees,
// which no edit can. It searches for the last run that keeps the regression, and reports whether it got a smaller module.
func (c *contest) advance(ctx context.Context) (shrank bool) {
	const firstRuns, factor, mostTrials = 8, 4, 12
	start := c.Text
	kept, lost := 0, 0 // runs; lost is 0 until some lose it
	for range mostTrials {
		runs := (kept + lost) / 2
		if lost == 0 {
			runs = max(firstRuns, factor*kept)
		}
		text := c.trials.advanced(ctx, start, c.Function, runs)
		if runs == kept || text == nil {
			break
		}
		before := c.standing
		if !c.holds(ctx, text) {
			lost = runs
			continue
		}
		kept = runs
		if shrink.Instructions(text) < shrink.Instructions(c.Text) {
			c.Text, shrank = text, true
		} else {
			c.standing = before
		}
	}
	return shrank
}

// advanced returns a module as the first runs of the base's passes leave it, or nil.
func (t *trials) advanced(ctx context.Context, text []byte, function string, runs int) []byte {
	advancer, able := t.sides[0].Engine.(engine.Advancer)
	m, remove, err := t.write(text)
	defer remove()
	path := t.folder.Path("advanced.ll")
	if !able || err != nil || advancer.Advance(ctx, m.File, slices.Index(definitions(text), function), runs, path) != nil {
		return nil
	}
	text, _ = os.ReadFile(path)
	if _, err := llvm.Parse("", text, 1); err != nil {
		return nil
	}
	return text
}
