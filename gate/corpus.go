package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// A corpusChange sets what the base's config measured against the head's corpus, on which both sides are run.
type corpusChange struct {
	*tracker
	base     *config.Config
	measured map[string]bool // the absolute paths of the head's files
	tracked  map[string]bool // the same of the base commit's
	contents map[uint64]bool // of the head's files that the commit lacks
	sha      string
}

// noteCorpus adds to a verdict what the change has taken out of the corpus, or altered in it.
func (t *tracker) noteCorpus(ctx context.Context, v report.Verdict, head store.Run, sha string, base *config.Config) error {
	names, err := t.repo.Files(ctx, sha)
	if err != nil {
		return err
	}
	c := &corpusChange{tracker: t, base: base, sha: sha, measured: map[string]bool{}, tracked: map[string]bool{}}
	for _, name := range names {
		c.tracked[filepath.Join(t.repo.Root, name)] = true
	}
	for _, m := range t.corpus.Modules() {
		c.measured[c.canonical(m.File.Path)] = true
	}
	for _, input := range head.Skipped { // which the verdict lists already
		c.measured[c.canonical(within(t.config.Dir, input.Module))] = true
	}
	for _, w := range base.Workloads {
		c.noteWorkload(ctx, v, w)
	}

	changed, err := t.repo.ChangedSince(ctx, sha)
	slices.Sort(changed)
	edited := slices.DeleteFunc(slices.Compact(changed), func(name string) bool {
		path := filepath.Join(t.repo.Root, name)
		return !c.measured[path] || !c.tracked[path]
	})
	if len(edited) > 0 {
		v.Caveats = append(v.Caveats, "the change edits the corpus file "+firstAndMore(edited))
	}
	return err
}

func firstAndMore(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
}

// canonical spells a path of the user's tree as git does.
func (c *corpusChange) canonical(path string) string {
	if name, inside := c.repo.Relative(path); inside {
		return filepath.Join(c.repo.Root, name)
	}
	return path
}

func (c *corpusChange) noteWorkload(ctx context.Context, v report.Verdict, w config.Workload) {
	named := slices.ContainsFunc(c.config.Workloads, func(now config.Workload) bool { return now.Name == w.Name })
	hasProgram := func(now config.Workload) bool { return now.Program != nil && (now.Name == w.Name || !named) }
	if w.Program != nil && !slices.ContainsFunc(c.config.Workloads, hasProgram) {
		v.Removed = append(v.Removed, report.Removal{Kind: "program", Name: w.Name})
	}
	lost := c.lostFiles(ctx, w)
	switch {
	case len(lost) == 0 && (len(w.Patterns()) > 0 || c.isStillMade(w)):
	case !named:
		v.Removed = append(v.Removed, report.Removal{Kind: "workload", Name: w.Name})
	case len(lost) == 0:
		v.Caveats = append(v.Caveats, "the change redefines the workload "+w.Name)
	default:
		for _, path := range lost {
			name, _ := c.repo.Relative(path)
			v.Removed = append(v.Removed, report.Removal{Kind: "corpus file", Name: cmp.Or(name, path), Workload: w.Name})
		}
	}
}

// isStillMade reports whether some workload of the head has all the packages of another, or generates the same.
func (c *corpusChange) isStillMade(w config.Workload) bool {
	return slices.ContainsFunc(c.config.Workloads, func(now config.Workload) bool {
		lacks := func(pattern string) bool { return !slices.Contains(now.Go, pattern) }
		return reflect.DeepEqual(now.Generate, w.Generate) && !slices.ContainsFunc(w.Go, lacks)
	})
}

// lostFiles returns those that a workload of the base had, and that the head measures under no name.
func (c *corpusChange) lostFiles(ctx context.Context, w config.Workload) (lost []string) {
	had := map[string]bool{}
	for _, pattern := range w.Patterns() {
		// What git does not track is taken to be as it was. A pattern may well match nothing now.
		found, _ := workloads.Resolve(ctx, workloads.Spec{Name: w.Name, Files: []string{pattern}}, workloads.Options{Dir: c.base.Dir})
		for _, m := range found.Modules {
			had[c.canonical(m.Path)] = true
		}
		pattern = within(c.canonical(c.base.Dir), pattern)
		for path := range c.tracked {
			if path == pattern || doublestar.PathMatchUnvalidated(pattern, path) {
				had[path] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(had)) {
		if !c.measured[path] && !c.wasMoved(ctx, path) {
			lost = append(lost, path)
		}
	}
	return lost
}

// wasMoved reports whether a new file of the head's corpus has what the base had at a path.
func (c *corpusChange) wasMoved(ctx context.Context, path string) bool {
	if c.contents == nil {
		c.contents = map[uint64]bool{}
		for now := range c.measured {
			if _, inside := c.repo.Relative(now); inside && !c.tracked[now] {
				data, _ := os.ReadFile(now) // it has just been measured
				c.contents[xxhash.Sum64(data)] = true
			}
		}
	}
	if len(c.contents) == 0 {
		return false
	}
	name, _ := c.repo.Relative(path)
	data, found := c.repo.File(ctx, c.sha, name)
	return found && c.contents[xxhash.Sum64(data)]
}

// noteOptnone keeps a gate from passing on functions that no pass has looked at.
func (t *tracker) noteOptnone(ctx context.Context, v report.Verdict, cfg *config.Config, runs ...store.Run) error {
	optimises := func(run store.Run) bool {
		return slices.ContainsFunc(run.Pipelines, func(p store.Pipeline) bool { return !p.Idle() })
	}
	if cfg.Optnone == config.OptimizeOptnone || !slices.ContainsFunc(runs, optimises) {
		return nil
	}
	touched := map[string]bool{} // a compiler need not heed the mark
	for _, run := range runs {
		all, err := t.db.Series(ctx, run.ID)
		if err != nil {
			return err
		}
		for _, s := range all {
			touched[s.Workload] = touched[s.Workload] || s.Totals[metric.Instructions].Value != s.InstructionsBefore
		}
	}
	functions, marked := map[string]int{}, map[string]int{}
	for _, m := range t.corpus.Modules() {
		functions[m.Workload] += len(m.Survey.Instructions)
		marked[m.Workload] += m.Survey.Optnone
	}
	for _, w := range cfg.Workloads {
		switch n := marked[w.Name]; {
		case !w.IsIR():
		case n == functions[w.Name] && !touched[w.Name]:
			v.Obstacles = append(v.Obstacles, fmt.Sprintf("every function of %s is marked optnone, so nothing was optimised; add %s", w.Name, runner.OptnoneAdvice))
		case n > 0:
			v.Caveats = append(v.Caveats, fmt.Sprintf("%d of the %d functions of %s are marked optnone", n, functions[w.Name], w.Name))
		}
	}
	return nil
}
