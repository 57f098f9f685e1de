package compare

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Series compares one workload under one pipeline on each side.
type Series struct {
	Base, Head                 store.Series
	BasePipeline, HeadPipeline store.Pipeline
	Synthetic                  bool
	Opaque                     bool // on either side; see [store.Run.Opaque]

	// Totals has each metric that something has on both sides. The noisy ones
	// are of separate runs, so they show trends and prove nothing.
	Totals map[metric.Key]Total

	Functions    []*Function // those that differ, by [ByMove] and then by name; see [Options.Listed]
	Compared     int64       // functions that count towards the totals
	StillFailing int64
	grown        Blame // the functions with either size larger
	Recounted    int64 // those that are [Rewritten], and have more or less of something
	Spread       Spread
	counts       map[Kind]int64

	Events []Event // those of the passes that are blamed come first

	Modules []*Module // those in which a count or size moved, the farthest first
	Emptied []string  // opaque modules whose output no longer has any function

	Counts            []store.Growth // the compile instructions of each module that has them on both sides
	Slowdowns         []store.Slowdown
	ProgramStillFails bool

	WithoutVerdict int64       // functions with another output in the head, whose check was inconclusive
	LostVerdicts   int64       // functions that behaved the same in the base, and are inconclusive in the head
	Lost           []*Function // those, ordered and cut as Functions are; one that differs in nothing else has no kind

	conditions [2]*conditions.Record
	keys       []metric.Key // of the metrics that can be compared
	amend      func(store.Series, *store.Result)
	anyInput   bool
	wholes     [2]map[string]store.ModuleResult // by side and name
	edited     map[string]bool                  // modules whose input differs
	failed     map[string]bool                  // modules with a function that differs and failed
	unfinished map[string]bool                  // those of them in which it was no miscompile, and so left no output
}

// A Side is a series, and the run that has it.
type Side struct {
	Run    *store.Run
	Series store.Series
}

// LoadSeries compares two series. If either is pruned, even meanwhile, the error matches [store.ErrPruned].
func LoadSeries(ctx context.Context, db *store.Store, base, head Side, options Options) (*Series, error) {
	s := newSeries(base, head, options)
	if err := s.load(ctx, db, options); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.findProgramFailure(ctx, db), s.loadSlowdowns(ctx, db)); err != nil {
		return nil, err
	}
	if err := s.findPasses(ctx, db, options.Traced); err != nil {
		return nil, err
	}
	return s, cmp.Or(db.CheckDetail(ctx, base.Run.ID), db.CheckDetail(ctx, head.Run.ID))
}

func newSeries(base, head Side, options Options) *Series {
	s := &Series{
		Base: base.Series, Head: head.Series,
		BasePipeline: base.Run.Pipeline(base.Series.Pipeline), HeadPipeline: head.Run.Pipeline(head.Series.Pipeline),
		Totals: map[metric.Key]Total{}, counts: map[Kind]int64{}, edited: map[string]bool{}, failed: map[string]bool{}, unfinished: map[string]bool{},
	}
	for i, side := range []Side{base, head} {
		s.conditions[i] = side.Run.Conditions().Of(side.Series.Workload, side.Series.Pipeline)
		s.Opaque = s.Opaque || side.Run.Opaque(side.Series.Workload, side.Series.Pipeline)
	}

	workload := head.Run.Workload(s.Head.Workload)
	s.Synthetic = workload.Synthetic
	// The same text is the same input, even if a commit changed how it is hashed.
	sameText := workload.Digest != 0 && s.conditions[0].Difference(s.conditions[1], conditions.Corpus) == ""
	s.anyInput, s.amend = options.ByName || sameText, options.Amend

	for _, key := range metric.SortedKeys(s.Base.Totals, s.Head.Totals) {
		if s.alike(key) && !Lacks(s.Base, key) && !Lacks(s.Head, key) {
			s.keys = append(s.keys, key)
		}
	}
	return s
}

// alike reports whether the sides measured a metric under the same conditions.
func (s *Series) alike(key metric.Key) bool {
	return s.conditions[0].Difference(s.conditions[1], conditions.ToCompare(key.Metric())...) == ""
}

// Lacks reports whether a series has functions that could have had a metric, and no value for it.
func Lacks(series store.Series, key metric.Key) bool {
	return !series.Totals[key].Measured && series.OK() > 0
}

// Name says which series it is, fit for printing.
func (s *Series) Name() string {
	if s.Base.Pipeline == s.Head.Pipeline {
		return seriesName(s.Head.Workload, s.Head.Pipeline)
	}
	return seriesName(s.Head.Workload, s.Base.Pipeline) + " → " + text.Clip(s.Head.Pipeline, 60)
}

// Of returns the functions of a kind, in their order.
func (s *Series) Of(kind Kind) []*Function {
	return slices.DeleteFunc(slices.Clone(s.Functions), func(f *Function) bool { return f.Kind != kind })
}

// Count returns how many functions are of a kind, listed or not.
func (s *Series) Count(kind Kind) int64 { return s.counts[kind] }

// wholeModules reports whether a side optimises each module as one.
func (s *Series) wholeModules() bool {
	return s.BasePipeline.Scope == store.ModuleScope || s.HeadPipeline.Scope == store.ModuleScope
}

func (s *Series) load(ctx context.Context, db *store.Store, options Options) error {
	if err := s.loadWholes(ctx, db); err != nil {
		return err
	}
	all, listed, byModule := sums{}, options.Listed, moduleSums{}
	for _, key := range s.keys {
		all[key] = &Total{Metric: key.Metric(), Incomplete: s.Base.Incomplete(key) || s.Head.Incomplete(key)}
	}
	rest := remainder{s.Base.Tally, maps.Clone(s.Base.Totals)}
	trimmed := 0
	err := s.eachModule(ctx, db, func(functions []*Function) error {
		for _, f := range functions {
			if f.Head != nil && s.amend != nil {
				s.amend(s.Head, f.Head)
			}
		}
		if err := s.classify(ctx, db, functions, all); err != nil {
			return err
		}
		for _, f := range functions {
			if f.Base != nil {
				rest.subtract(f.Base)
			}
			if f.Kind != "" {
				s.list(f)
			}
			if options.ByModule {
				byModule.addFunction(f)
			}
		}
		if listed > 0 && s.held() > trimmed+listed {
			s.trim(listed)
			trimmed = s.held()
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.trim(listed)

	s.StillFailing += rest.Failed
	s.Compared += rest.Functions - rest.Failed
	all.addShared(rest)
	if err := s.addLarger(ctx, db, all); err != nil {
		return err
	}
	for key, t := range all {
		if t.Items > 0 {
			s.Totals[key] = *t
		}
	}
	return s.listModules(ctx, db, byModule, options.ByModule)
}
