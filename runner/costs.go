package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/program"
	"github.com/optbench/optbench/runner/slowdown"
	"github.com/optbench/optbench/store"
)

// workloadUnits returns the work that is on whole workloads: samples, and programs.
func (s *Session) workloadUnits() (units []engine.Unit) {
	for _, c := range s.corpora {
		for _, e := range s.engines {
			if !s.runs(e, c.Name) {
				continue
			}
			if countable, able := e.(engine.Countable); able && s.host.Counter.ByValgrind(metric.CompileInstructions) {
				units = append(units, countable.CountUnits(c.modules, s.host.Counter.Budget)...)
			}
			if timer, able := e.(engine.PassTimer); able {
				units = append(units, timer.PassUnits(c.modules)...)
			}
		}
	}
	for _, p := range s.programs {
		units = append(units, p.Unit())
	}
	return units
}

// findPrograms gives the session one for each pipeline on each workload that has a recipe.
func (s *Session) findPrograms() {
	for _, c := range s.corpora {
		for _, p := range s.config.Pipelines {
			e := s.Engine(p.Name)
			if _, able := e.(engine.Emitter); able && s.config.Links(p, c.Workload) {
				s.programs = append(s.programs, program.New(program.Options{
					Recipe: c.recipe, Pipeline: p.Name, Engine: e, Modules: c.modules, Host: s.host, Keep: s.options.Scratch,
				}))
			}
		}
	}
}

// linked returns the program of a series, which must have one.
func (s *Session) linked(ctx context.Context, series store.Series) (*program.Program, error) {
	defer s.stop()
	p := s.programs[slices.IndexFunc(s.programs, func(p *program.Program) bool {
		return p.Workload == series.Workload && p.Pipeline == series.Pipeline
	})]
	return p, p.Link(ctx)
}

// Metered returns what can read a noisy metric of a series, or nil.
func (s *Session) Metered(ctx context.Context, key metric.Key, series store.Series) (engine.Metered, error) {
	if key.Metric().Source == metric.Program {
		return s.linked(ctx, series)
	}
	if metered, able := s.Engine(series.Pipeline).(engine.Metered); able && metered.Meters(key) {
		return metered, nil
	}
	return nil, nil
}

func (s *Session) modulesOf(workload string) []*engine.Module {
	return slices.DeleteFunc(s.Modules(), func(m *engine.Module) bool { return m.Workload != workload })
}

// HasValgrind reports whether that is on this machine, and the config lets it be used.
func (s *Session) HasValgrind(ctx context.Context) bool {
	if !s.config.MayUseValgrind() {
		return false
	}
	_, err := counter.ValgrindVersion(ctx)
	return err == nil
}

// CountNow has valgrind count a workload under the engine of a series, within a budget.
// It returns the counts of each of that engine's pipelines, and stores nothing.
func (s *Session) CountNow(ctx context.Context, series store.Series, budget time.Duration) (map[string][]store.Count, error) {
	countable, able := s.Engine(series.Pipeline).(engine.Countable)
	if !able {
		return nil, nil
	}
	counts := &countSink{byPipeline: map[string][]store.Count{}}
	var groups [][]unit
	for _, u := range countable.CountUnits(s.modulesOf(series.Workload), budget) {
		groups = append(groups, []unit{{Unit: u}})
	}
	return counts.byPipeline, s.runUnits(ctx, "counting instructions", groups, counts, engine.Job{})
}

type countSink struct {
	mu         sync.Mutex
	byPipeline map[string][]store.Count
}

func (*countSink) HasUnit(int) bool { return false }

func (c *countSink) AddUnit(_ context.Context, _ int, batches []store.Batch) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range batches {
		c.byPipeline[b.Pipeline] = append(c.byPipeline[b.Pipeline], b.Counts...)
	}
	return nil
}

// CountProgram has valgrind count that of a series. It returns nil if that fails.
func (s *Session) CountProgram(ctx context.Context, series store.Series) (*int64, error) {
	defer s.stop()
	p, err := s.linked(ctx, series)
	if err != nil {
		return nil, err
	}
	executed, _ := p.Count(ctx)
	return executed, ctx.Err()
}

// FindSlowdown looks for the cause of a cost that grew from a base. The costs are those of the modules.
func (s *Session) FindSlowdown(ctx context.Context, db *store.Store, base *Session, pair [2]store.Series, key metric.Key, costs []store.Growth) (store.Slowdown, error) {
	defer s.stop()
	defer base.stop()
	search := slowdown.Search{
		Metric: key, Pair: pair, Modules: s.modulesOf(pair[1].Workload), Costs: costs,
		WholeModules: base.Pipeline(pair[0].Pipeline).Scope == store.ModuleScope || s.Pipeline(pair[1].Pipeline).Scope == store.ModuleScope,
		Valgrind:     s.HasValgrind(ctx),
	}
	for side, session := range []*Session{base, s} {
		var err error
		if key.Metric().Source == metric.Program {
			search.Profilers[side], err = session.linked(ctx, pair[side])
		} else {
			search.Profilers[side], _ = session.Engine(pair[side].Pipeline).(engine.Profiler)
		}
		if err != nil || search.Profilers[side] == nil {
			return store.Slowdown{Metric: key, Modules: store.Largest(costs)}, err
		}
	}
	return slowdown.Find(ctx, db, search)
}
