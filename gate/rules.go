package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

// rules are what a change is judged by. It cannot loosen them: each is the stricter of the two sides'.
type rules struct {
	config *config.Config // the head's, with the stricter settings
	limits []report.Limit
	drifts []drift
	kept   []string // the base's rules that hold although the change loosens them
}

// A drift is a budget since a pinned revision.
type drift struct {
	since     string
	limits    []report.Limit
	inherited bool // only the base's config has it
}

// stricter returns the rules for a change from one config to another. Where there is just one, it is both.
func stricter(base, head *config.Config) *rules {
	r := &rules{config: new(*head)}
	r.limits = slices.Concat(r.totalLimits(base.Gate.Limits, head.Gate.Limits, ""), r.functionLimits(base.Gate.Function, head.Gate.Function))
	r.addDrifts(base.Gate.Drift, head.Gate.Drift)

	cfg := r.config
	cfg.Gate.Rounds = max(base.Gate.Rounds, head.Gate.Rounds)
	cfg.Gate.TimeBudget = max(base.Gate.TimeBudget, head.Gate.TimeBudget)
	if base.Check && !head.Check {
		cfg.Check = true
		r.keep("check: true")
	}
	if base.Optnone == config.OptimizeOptnone && head.Optnone != base.Optnone {
		cfg.Optnone = base.Optnone
		r.keep("optnone: %s", base.Optnone)
	}
	if base.Timeout < head.Timeout {
		cfg.Timeout = base.Timeout
		r.keep("timeout: %s", time.Duration(base.Timeout))
	}
	if head.Codegen.None() && !base.Codegen.None() && r.limitCode() {
		cfg.Codegen = base.Codegen
		r.keep("codegen: %s", base.Codegen)
	}
	r.keepCounting(base)
	r.keepExports(base.Pipelines)
	return r
}

// keepCounting has both sides count all that either limits.
func (r *rules) keepCounting(base *config.Config) {
	cfg := r.config
	cfg.CountBudget = max(base.CountBudget, cfg.CountBudget)
	wanted := base.Gate.LimitedCounts()
	if len(wanted) == 0 {
		return
	}
	limits := config.Limits{}
	for _, key := range wanted {
		limits[key] = 0 // it only asks for the count, and r.limits has the figure
	}
	maps.Copy(limits, cfg.Gate.Limits)
	cfg.Gate.Limits = limits
	if cfg.Count != base.Count && !cfg.MayUseValgrind() {
		cfg.Count = base.Count
		r.keep("count: %s", base.Count)
	}
}

// keepExports lets no pipeline hide a symbol that the base's had to keep. One that is new or renamed is held to those that are gone.
func (r *rules) keepExports(base []config.Pipeline) {
	head := slices.Clone(r.config.Pipelines)
	named := func(name string) func(config.Pipeline) bool {
		return func(p config.Pipeline) bool { return p.Name == name }
	}
	for i := range head {
		p, isNew := &head[i], !slices.ContainsFunc(base, named(head[i].Name))
		for _, before := range base {
			renamed := isNew && !slices.ContainsFunc(head, named(before.Name))
			dropped := slices.DeleteFunc(slices.Clone(before.Exports), func(name string) bool { return slices.Contains(p.Exports, name) })
			switch {
			case len(p.Exports) == 0 || (before.Name != p.Name && !renamed):
			case len(before.Exports) == 0:
				p.Exports = nil
				r.keep("every symbol is exported by %s", p.Name)
			case len(dropped) > 0:
				p.Exports = slices.Concat(p.Exports, dropped)
				r.keep("exports: %s in %s", strings.Join(dropped, ", "), p.Name)
			}
		}
	}
	r.config.Pipelines = head
}

func (r *rules) keep(format string, args ...any) {
	r.kept = append(r.kept, fmt.Sprintf(format, args...))
}

// limitCode reports whether any limit needs a code generator.
func (r *rules) limitCode() bool {
	all := r.limits
	for _, d := range r.drifts {
		all = slices.Concat(all, d.limits)
	}
	return slices.ContainsFunc(all, func(l report.Limit) bool { return l.Metric.Metric().Source == metric.Codegen })
}

func (r *rules) totalLimits(base, head config.Limits, scope string) (limits []report.Limit) {
	for _, key := range metric.SortedKeys(base, head) {
		before, inBase := base[key]
		percent, inHead := head[key]
		if !inHead || (inBase && before < percent) {
			percent = before
			r.keep("%s: %v%%%s", key, float64(before), scope)
		}
		limits = append(limits, report.Limit{Metric: key, Percent: float64(percent), Inherited: !inHead})
	}
	return limits
}

// functionLimits has both, unless one of them fails every function that the other does.
func (r *rules) functionLimits(base, head *config.FunctionLimit) (limits []report.Limit) {
	covers := func(a, b *config.FunctionLimit) bool {
		return a != nil && a.Metric == b.Metric && a.Growth <= b.Growth && a.AtLeast <= b.AtLeast
	}
	add := func(l *config.FunctionLimit) {
		inherited := head == nil || head.Metric != l.Metric
		limits = append(limits, report.Limit{Metric: l.Metric, Percent: float64(l.Growth), PerFunction: true, AtLeast: l.AtLeast, Inherited: inherited})
	}
	loosened := base != nil && !covers(head, base)
	if loosened {
		add(base)
		r.keep("function: {metric: %s, growth: %v%%, at_least: %d}", base.Metric, float64(base.Growth), base.AtLeast)
	}
	if head != nil && (!loosened || !covers(base, head)) {
		add(head)
	}
	return limits
}

func (r *rules) addDrifts(base, head *config.Drift) {
	sameStart := base != nil && head != nil && base.Since == head.Since
	if head != nil {
		var before config.Limits
		if sameStart {
			before = base.Limits
		}
		r.drifts = append(r.drifts, drift{since: head.Since, limits: r.totalLimits(before, head.Limits, " since "+head.Since)})
	}
	if base != nil && !sameStart {
		r.drifts = append(r.drifts, drift{base.Since, r.totalLimits(base.Limits, nil, " since "+base.Since), true})
	}
}

// exactLimits leaves out those that need turns.
func exactLimits(limits []report.Limit) []report.Limit {
	return slices.DeleteFunc(slices.Clone(limits), func(l report.Limit) bool { return l.Metric.Metric().Noisy })
}
