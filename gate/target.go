package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

// A Target narrows what a bisection takes for bad. The zero Target is all that fails the gate.
type Target struct {
	Metric             string // a metric's key, or "failure" or "function" as in the file of accepted regressions
	Workload, Pipeline string
	Function           string
}

// rules returns the config's limits on the target. Where it has none on a count or size that is asked for, any growth is bad.
func (target Target) rules(cfg *config.Config) (limits []report.Limit, focus report.Focus, err error) {
	const failures, functions = "failure", "function"
	if err := checkScope(cfg, target.Workload, target.Pipeline); err != nil {
		return nil, focus, err
	}
	focus = report.Focus{
		Workload: target.Workload, Pipeline: target.Pipeline, Function: target.Function,
		SparesFailures: target.Metric != "" && target.Metric != failures,
	}
	if target.Metric == failures {
		return nil, focus, nil
	}

	perFunction, key := target.Function != "" || target.Metric == functions, metric.Key(target.Metric)
	if target.Metric == functions {
		key = ""
	}
	limits = slices.DeleteFunc(stricter(cfg, cfg).limits, func(l report.Limit) bool {
		return (perFunction && !l.PerFunction) || (key != "" && l.Metric != key)
	})
	asked := cmp.Or(key, metric.Instructions)
	switch m := asked.Metric(); {
	case key == "" && !perFunction:
		return limits, focus, nil
	case m.Group == metric.Own && len(limits) == 0 && !slices.ContainsFunc(cfg.Pipelines, writesTable):
		return nil, focus, fmt.Errorf("there is no metric %q; it may be %s, %s or one of %s", asked, failures, functions, metric.Keys(func(metric.Metric) bool { return true }))
	case perFunction && (m.Noisy || m.Scope != metric.Function):
		return nil, focus, fmt.Errorf("%s is not judged for one function", asked)
	case len(limits) > 0:
		return limits, focus, nil
	case !m.Exact():
		return nil, focus, fmt.Errorf("%s differs from run to run, so it needs a limit under `gate`", asked)
	}
	return []report.Limit{{Metric: asked, PerFunction: perFunction, AtLeast: 1}}, focus, nil
}

func writesTable(p config.Pipeline) bool { return p.Output == config.Table }

// checkScope refuses names that the config lacks. "" is any.
func checkScope(cfg *config.Config, workload, pipeline string) error {
	var workloads, pipelines []string
	for _, w := range cfg.Workloads {
		workloads = append(workloads, w.Name)
	}
	for _, p := range cfg.Pipelines {
		pipelines = append(pipelines, p.Name)
	}
	switch {
	case workload != "" && !slices.Contains(workloads, workload):
		return fmt.Errorf("%s has no workload %q; it has %q", cfg.Path, workload, workloads)
	case pipeline != "" && !slices.Contains(pipelines, pipeline):
		return fmt.Errorf("%s has no pipeline %q; it has %q", cfg.Path, pipeline, pipelines)
	}
	return nil
}
