package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

// Ablate measures a `passes` pipeline, which is the config's last if it is "",
// whole and without each of its passes. It stores and returns an ablation for
// each workload, and no run. The variants take turns on each batch of functions,
// so their times can be compared. Behaviour is not checked.
func Ablate(ctx context.Context, cfg *config.Config, options Options, pipeline string) ([]store.Ablation, error) {
	position, err := passPipeline(cfg, pipeline)
	if err = errors.Join(err, store.Available()); err != nil {
		return nil, err
	}
	whole, err := describePipeline(ctx, cfg, options, position)
	if err != nil {
		return nil, err
	}
	variants := *cfg
	variants.Check, variants.Warnings, options.Built = false, nil, true
	// Whichever goes first on a batch pays for cold caches, so that one is not counted.
	variants.Pipelines = []config.Pipeline{
		{Name: whole.Name + " (warm-up)", Passes: []string{whole.Definition}}, {Name: whole.Name, Passes: []string{whole.Definition}},
	}
	var omissions []store.Omission
	for i, pass := range whole.Steps {
		if slices.Index(whole.Steps, pass) == i {
			omissions = append(omissions, store.Omission{Pass: pass})
			variants.Pipelines = append(variants.Pipelines, config.Pipeline{Name: whole.Name + " without " + pass, Passes: []string{without(whole.Definition, pass)}})
		}
	}
	if omissions == nil {
		return nil, fmt.Errorf("pipeline %q has no pass to leave out", whole.Name)
	}
	s := &session{config: &variants, options: options, started: time.Now()}
	defer s.stopWorkers()
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, filepath.Join(options.Results, store.FileName))
	if err != nil {
		return nil, err
	}
	ablations, err := s.ablate(ctx, db, omissions)
	return ablations, errors.Join(err, db.Close())
}

// describePipeline asks a worker, since only it knows what its presets hold.
func describePipeline(ctx context.Context, cfg *config.Config, options Options, position int) (store.Pipeline, error) {
	s := &session{config: cfg, options: options}
	defer s.stopWorkers()
	if err := s.start(ctx); err != nil {
		return store.Pipeline{}, err
	}
	var all []store.Pipeline
	for _, e := range s.engines {
		all = append(all, e.pipelines()...)
	}
	return all[slices.IndexFunc(all, func(p store.Pipeline) bool { return p.Name == cfg.Pipelines[position].Name })], nil
}

var definitionToken = regexp.MustCompile(`fixpoint\(|\)|[^,()<]+(<[^>]*>)?`)

// without removes every mention of a pass from a definition, and any fixpoint that is then empty.
func without(definition, pass string) string {
	const open = "fixpoint("
	var kept []string
	for _, token := range definitionToken.FindAllString(definition, -1) {
		if name, _, _ := strings.Cut(token, "<"); token == ")" && kept[len(kept)-1] == open {
			kept = kept[:len(kept)-1]
		} else if name != pass {
			kept = append(kept, token)
		}
	}
	if len(kept) == 0 {
		return "O0"
	}
	return strings.NewReplacer("(,", "(", ",)", ")").Replace(strings.Join(kept, ","))
}

func (s *session) ablate(ctx context.Context, db *store.Store, omissions []store.Omission) (ablations []store.Ablation, err error) {
	byWorkload := map[string][]store.Omission{}
	for _, c := range s.corpora {
		byWorkload[c.Name] = slices.Clone(omissions)
		ablations = append(ablations, store.Ablation{
			Workload: c.describe(), Pipeline: s.config.Pipelines[1].Name, Started: s.started,
			Commit: s.checkout.Commit.SHA, Dirty: s.checkout.Dirty, Omissions: byWorkload[c.Name],
		})
	}
	s.sink = func(batches []store.Batch) {
		s.mu.Lock()
		defer s.mu.Unlock()
		for turn := range slices.Chunk(batches, len(s.config.Pipelines)) {
			for i, variant := range turn[2:] {
				addOmission(&byWorkload[variant.Workload][i], turn[1], variant)
			}
		}
	}
	if err := s.measure(ctx); err != nil {
		return nil, err
	}
	for _, a := range ablations {
		if err := db.PutAblation(ctx, a); err != nil {
			return nil, err
		}
	}
	return ablations, nil
}

func addOmission(o *store.Omission, whole, variant store.Batch) {
	add := func(sums *store.Sums, base, head int64) {
		*sums = store.Sums{Items: sums.Items + 1, Base: sums.Base + base, Head: sums.Head + head}
	}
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
			add(&o.Instructions, base.Instructions, head.Instructions)
			addManaged(&o.Managed, &base.Counts, &head.Counts)
			add(&o.CompileNS, base.CompileNS.Int64, head.CompileNS.Int64)
			if base.CodeBytes.Valid && head.CodeBytes.Valid {
				add(&o.CodeBytes, base.CodeBytes.Int64, head.CodeBytes.Int64)
			}
		}
	}
}

func addManaged(sum, base, head *store.Counts) {
	sum.Guards += head.Guards - base.Guards
	sum.HeapAllocations += head.HeapAllocations - base.HeapAllocations
	sum.IndirectCalls += head.IndirectCalls - base.IndirectCalls
	sum.Retains += head.Retains - base.Retains
	sum.Releases += head.Releases - base.Releases
	sum.FrameState += head.FrameState - base.FrameState
}
