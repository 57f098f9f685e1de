package runner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/workloads"
)

// Narrow returns a config that has just some of its pipelines, and just one workload or none, and that measures no more than a metric needs.
func Narrow(cfg *config.Config, workload string, key metric.Key, pipelines ...string) (*config.Config, error) {
	var names []string
	for _, p := range cfg.Pipelines {
		names = append(names, p.Name)
	}
	for _, name := range pipelines {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no pipeline %q; it has %q", cfg.Path, name, names)
		}
	}
	narrow := *cfg
	narrow.Check, narrow.Count, narrow.Gate = false, config.CountNone, config.Gate{}
	narrow.Pipelines = slices.DeleteFunc(slices.Clone(cfg.Pipelines), func(p config.Pipeline) bool { return !slices.Contains(pipelines, p.Name) })
	narrow.Workloads = slices.DeleteFunc(slices.Clone(cfg.Workloads), func(w config.Workload) bool { return w.Name != workload })
	for i := range narrow.Workloads {
		narrow.Workloads[i].Program = nil
	}
	if key.Metric().Source != metric.Codegen {
		narrow.Codegen = config.Codegen{}
	}
	if workload != "" && (len(narrow.Workloads) == 0 || !narrow.Workloads[0].IsIR()) {
		return nil, fmt.Errorf("%s has no workload of IR named %q", cfg.Path, workload)
	}
	return &narrow, nil
}

// ReadModule returns the name and text of a module of the session's corpus. The name may be "" if there is just one.
func (s *Session) ReadModule(name string) (string, []byte, error) {
	modules := s.Modules()
	at := slices.IndexFunc(modules, func(m *engine.Module) bool { return m.Name == name })
	switch {
	case len(modules) == 0:
		return "", nil, errors.New("the workload has no module")
	case name == "" && len(modules) == 1:
		at = 0
	case at < 0:
		return "", nil, fmt.Errorf("--module must name one of the workload's %d modules, such as %q", len(modules), modules[0].Name)
	}
	text, err := workloads.ReadFile(modules[at].File.Path)
	return modules[at].Name, text, err
}

// Lend returns the engine of a pipeline for work outside a run, and a function that ends the processes which that starts.
// The failures of such work are expected, and so are not told.
func (s *Session) Lend(pipeline string) (_ engine.Engine, stop func()) {
	s.log.MuteFailures()
	return s.Engine(pipeline), s.stop
}
