package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/store"
)

// Ablate measures a pipeline whole and without each of its passes. For "" it takes
// the last whose engine can do that. It stores and returns an ablation for each
// workload, and no run. The variants take turns on each batch of functions,
// so their times can be compared. Behaviour is not checked.
func Ablate(ctx context.Context, cfg *config.Config, options Options, pipeline string) ([]store.Ablation, error) {
	pipeline, err := choosePipeline(cfg, kinds.With[engine.Ablater](cfg), pipeline)
	if err := errors.Join(err, store.Available()); err != nil {
		return nil, err
	}
	started := time.Now()
	unchecked := *cfg
	unchecked.Check, unchecked.Count, unchecked.Gate = false, config.CountNone, config.Gate{}
	s := newSession(&unchecked, options)
	s.narrowTo(pipeline)
	defer s.stop()
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	passes, err := s.useVariants(ctx, s.Pipeline(pipeline))
	if err != nil {
		return nil, err
	}
	if err := s.resolve(ctx); err != nil {
		return nil, err
	}
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, filepath.Join(options.Results, store.FileName))
	if err != nil {
		return nil, err
	}
	ablations, err := s.ablate(ctx, db, passes, started)
	return ablations, errors.Join(err, db.Close())
}

// The positions of the variants.
const (
	wholeVariant = iota
	firstOmission
)

// useVariants replaces the session's pipelines with the variants of one, and returns the passes that those leave out.
func (s *Session) useVariants(ctx context.Context, whole store.Pipeline) (passes []string, err error) {
	ablater, _ := s.Engine(whole.Name).(engine.Ablater) // it was chosen for that
	variant := func(name, pass string) config.Pipeline {
		p := ablater.Without(whole, pass)
		p.Name = name
		return p
	}
	variants := []config.Pipeline{wholeVariant: variant(whole.Name, "")}
	for _, pass := range whole.Steps {
		if !slices.Contains(passes, pass) {
			passes = append(passes, pass)
			variants = append(variants, variant(whole.Name+" without "+pass, pass))
		}
	}
	if passes == nil {
		return nil, fmt.Errorf("pipeline %q has no pass to leave out", whole.Name)
	}
	s.stop()
	s.config.Pipelines = variants
	return passes, s.startEngines(ctx)
}

func (s *Session) ablate(ctx context.Context, db *store.Store, passes []string, started time.Time) (ablations []store.Ablation, err error) {
	sums := &omissionSums{variants: firstOmission + len(passes), byWorkload: map[string][]store.Omission{}}
	for _, c := range s.corpora {
		for _, pass := range passes {
			sums.byWorkload[c.Name] = append(sums.byWorkload[c.Name], store.Omission{Pass: pass, Sums: map[metric.Key]store.Sums{}})
		}
		ablations = append(ablations, store.Ablation{
			Workload: c.describe(), Pipeline: s.config.Pipelines[wholeVariant].Name, Started: started,
			Commit: s.watch.Commit.SHA, Dirty: s.watch.Dirty(), Omissions: sums.byWorkload[c.Name],
		})
	}
	if err := s.measure(ctx, nil, sums, nil); err != nil {
		return nil, err
	}
	for _, a := range ablations {
		if err := db.PutAblation(ctx, a); err != nil {
			return nil, err
		}
	}
	return ablations, nil
}

// omissionSums is a sink that sets each variant against the whole pipeline.
type omissionSums struct {
	variants int

	mu         sync.Mutex
	byWorkload map[string][]store.Omission
}

func (*omissionSums) HasUnit(int) bool { return false }

func (o *omissionSums) AddUnit(_ context.Context, _ int, batches []store.Batch) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for variants := range slices.Chunk(batches, o.variants) {
		for i, variant := range variants[firstOmission:] {
			addOmission(&o.byWorkload[variant.Workload][i], variants[wholeVariant], variant)
		}
	}
	return nil
}

func addOmission(o *store.Omission, whole, variant store.Batch) {
	for _, class := range whole.Sizes {
		if class.Pass == o.Pass {
			o.PassNS += class.NS
		}
	}
	for i := range whole.Results {
		switch base, head := &whole.Results[i], &variant.Results[i]; {
		case base.Status.Failed():
			o.FailedWith++
		case head.Status.Failed():
			o.Failed++
		default:
			addPair(o.Sums, base.Values, head.Values)
			gap := float64(head.Values[metric.CompileTime] - base.Values[metric.CompileTime])
			o.TimeSquares += gap * gap
		}
	}
}

// addPair adds the values that one function has on both sides.
func addPair(sums map[metric.Key]store.Sums, base, head metric.Values) {
	for key, before := range base {
		if after, measured := head[key]; measured {
			sum := sums[key]
			sums[key] = store.Sums{Items: sum.Items + 1, Base: sum.Base + before, Head: sum.Head + after}
		}
	}
}
