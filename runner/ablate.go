package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/store"
)

// Ablate measures a pipeline whole and without each of its passes. For "" it takes
// the last whose engine can do that. It stores and returns an ablation for each
// workload, and no run. The variants take turns on each batch of functions or
// module, so their times can be compared. If the config has programs, each variant's is counted.
func Ablate(ctx context.Context, cfg *config.Config, options Options, pipeline string) ([]store.Ablation, error) {
	pipeline, err := choosePipeline(cfg, kinds.With[engine.Ablater](cfg), pipeline)
	if err := errors.Join(err, store.Available()); err != nil {
		return nil, err
	}
	started := time.Now()
	own := *cfg
	own.Gate = config.Gate{}
	if own.Count != config.CountNone && slices.ContainsFunc(cfg.Workloads, func(w config.Workload) bool { return w.Program != nil }) {
		own.Gate.Limits = config.Limits{metric.RunInstructions: 0} // which is how a count is asked for
	}
	s := newSession(&own, options)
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
	s.findPrograms()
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
		p.Name, p.Workloads = name, s.only.Workloads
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
	s.config.Pipelines, s.host.WholeModules = variants, whole.Scope == store.ModuleScope
	return passes, s.startEngines(ctx)
}

func (s *Session) ablate(ctx context.Context, db *store.Store, passes []string, started time.Time) (ablations []store.Ablation, err error) {
	sums := &omissionSums{byWorkload: map[string][]store.Omission{}, waiting: map[place][]*store.Batch{}}
	sums.known = map[store.CheckKey]store.CachedCheck{}
	for _, variant := range s.config.Pipelines {
		sums.variants = append(sums.variants, variant.Name)
	}
	var programs []engine.Unit
	for _, p := range s.programs {
		programs = append(programs, p.Unit())
	}
	for _, c := range s.corpora {
		for _, pass := range passes {
			sums.byWorkload[c.Name] = append(sums.byWorkload[c.Name], store.Omission{Pass: pass, Sums: map[metric.Key]store.Sums{}})
		}
		ablations = append(ablations, store.Ablation{
			Workload: c.describe(), Pipeline: s.config.Pipelines[wholeVariant].Name, Started: started,
			Commit: s.watch.Commit.SHA, Dirty: s.watch.Dirty(), Omissions: sums.byWorkload[c.Name],
		})
	}
	if err := s.measure(ctx, programs, sums, engine.Job{Verdicts: sums}); err != nil {
		return nil, err
	}
	for _, a := range ablations {
		if err := db.PutAblation(ctx, a); err != nil {
			return nil, err
		}
	}
	return ablations, nil
}
