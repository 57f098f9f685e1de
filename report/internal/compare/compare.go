// Package compare sets two stored runs, or two pipelines of one, side by side.
//
// A total means something only over the same work. So a function counts only if
// it had the same input on both sides and failed on neither, and every other one
// is set apart under a [Kind] that says why. A crash is then never a win, and a
// corpus that grew is never a loss.
//
// The store shares a result among the runs that repeat it, so only the results
// that differ are read. What the rest add up to follows from the stored totals.
package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Options say what to compare. The zero value pairs pipelines by name.
type Options struct {
	BasePipeline, HeadPipeline string // both or neither
	ByName                     bool   // compare functions even if their input changed
	Traced                     int    // of how many functions in a series to find the pass, the worst first; 0 for all
	Listed                     int    // how many functions of each kind a series keeps, those that moved farthest; 0 for all
}

// A Comparison is how a head run differs from a base run.
type Comparison struct {
	Base, Head store.Run
	Options    Options
	Series     []*Series
	OnlyInBase []store.Series
	OnlyInHead []store.Series
}

// Load compares two finished runs, which may be the same one.
func Load(ctx context.Context, db *store.Store, base, head store.Run, options Options) (*Comparison, error) {
	bases, err := seriesOf(ctx, db, base, options.BasePipeline)
	if err != nil {
		return nil, err
	}
	heads, err := seriesOf(ctx, db, head, options.HeadPipeline)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Base: base, Head: head, Options: options}
	for _, h := range heads {
		at := slices.IndexFunc(bases, func(b store.Series) bool {
			return b.Workload == h.Workload && (b.Pipeline == h.Pipeline || options.HeadPipeline != "")
		})
		if at < 0 {
			c.OnlyInHead = append(c.OnlyInHead, h)
			continue
		}
		s := c.newSeries(bases[at], h)
		if err := s.load(ctx, db, options.Listed); err != nil {
			return nil, err
		}
		if err := s.findPasses(ctx, db, options.Traced); err != nil {
			return nil, err
		}
		c.Series, bases = append(c.Series, s), slices.Delete(bases, at, at+1)
	}
	c.OnlyInBase = bases
	return c, nil
}

// seriesOf returns the series of a run, or only those of one pipeline.
func seriesOf(ctx context.Context, db *store.Store, run store.Run, pipeline string) ([]store.Series, error) {
	all, err := db.Series(ctx, run.ID)
	if err != nil || pipeline == "" {
		return all, err
	}
	if all = slices.DeleteFunc(all, func(s store.Series) bool { return s.Pipeline != pipeline }); len(all) == 0 {
		var names []string
		for _, p := range run.Pipelines {
			names = append(names, p.Name)
		}
		return nil, fmt.Errorf("run %d has no pipeline %q; it has %q", run.ID, pipeline, names)
	}
	return all, nil
}

func (c *Comparison) newSeries(base, head store.Series) *Series {
	before, after := workloadOf(c.Base, base), workloadOf(c.Head, head)
	return &Series{
		Base: base, Head: head, BasePipeline: pipelineOf(c.Base, base), HeadPipeline: pipelineOf(c.Head, head),
		Synthetic: after.Synthetic,
		// The same text is the same input, even if a commit changed how it is hashed.
		anyInput: c.Options.ByName || before.Digest == after.Digest && after.Digest != 0,
		sizes:    c.Base.Codegen == c.Head.Codegen,
		times:    c.timesCompare(),
	}
}

func (c *Comparison) timesCompare() bool {
	return c.Base.MachineKinds() == c.Head.MachineKinds() && c.Base.Jobs == c.Head.Jobs
}

func workloadOf(run store.Run, s store.Series) store.Workload {
	return run.Workloads[slices.IndexFunc(run.Workloads, func(w store.Workload) bool { return w.Name == s.Workload })]
}

func pipelineOf(run store.Run, s store.Series) store.Pipeline {
	return run.Pipelines[slices.IndexFunc(run.Pipelines, func(p store.Pipeline) bool { return p.Name == s.Pipeline })]
}

// Compared returns how many results count towards the totals.
func (c *Comparison) Compared() (n int64) {
	for _, s := range c.Series {
		n += s.Instructions.Items
	}
	return n
}

// Count returns how many results are of a kind.
func (c *Comparison) Count(kind Kind) (n int64) {
	for _, s := range c.Series {
		n += s.Count(kind)
	}
	return n
}

// Notes returns what else than the optimiser differs between the sides, as sentences.
func (c *Comparison) Notes() []string {
	var notes []string
	note := func(holds bool, format string, args ...any) {
		if sentence := fmt.Sprintf(format, args...); holds && !slices.Contains(notes, sentence) {
			notes = append(notes, sentence)
		}
	}
	base, head := c.Base, c.Head
	note(base.Toolchain != head.Toolchain, "The toolchain changed from %s to %s.", text.Clip(base.Toolchain, 100), text.Clip(head.Toolchain, 100))
	note(base.Codegen != head.Codegen, "Code bytes are not compared, since the code generator changed from %s to %s.",
		text.Clip(base.Codegen, 100), text.Clip(head.Codegen, 100))
	note(!c.timesCompare(), "Stored times are not compared, since the machine or the number of jobs changed.")
	for _, s := range c.Series {
		note(workloadOf(base, s.Base).Digest != workloadOf(head, s.Head).Digest, "The corpus of %s changed.", text.Clip(s.Head.Workload, 100))
		note(c.Options.HeadPipeline == "" && s.BasePipeline.Definition != s.HeadPipeline.Definition,
			"The definition of pipeline %s changed.", text.Clip(s.Head.Pipeline, 100))
		note(c.Options.HeadPipeline == "" && history.UntrackedChange(&history.Run{Run: base}, &history.Run{Run: head}, s.Head.Pipeline),
			"The config changed, and git does not track it, so a difference may be the work of no commit.")
		note(s.StillFailing > 0, "%s: %s failed on both sides.", s.Name(), text.Plural(s.StillFailing, "function"))
	}
	note(c.Options.ByName, "Functions are matched by name, so a change may come from their input.")
	for _, s := range c.OnlyInBase {
		note(true, "Only the base has %s.", seriesName(s.Workload, s.Pipeline))
	}
	for _, s := range c.OnlyInHead {
		note(s.Failed == 0, "Only the head has %s.", seriesName(s.Workload, s.Pipeline))
		note(s.Failed > 0, "Only the head has %s, where %s failed.", seriesName(s.Workload, s.Pipeline), text.Plural(s.Failed, "function"))
	}
	return notes
}

func seriesName(workload, pipeline string) string {
	return text.Clip(workload, 60) + " / " + text.Clip(pipeline, 60)
}
