package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/optbench/optbench/workloads"
)

// MaxJobs bounds the number of worker processes.
const MaxJobs = 1024

// Spec returns the workload as package workloads takes it.
func (w Workload) Spec() workloads.Spec {
	return workloads.Spec{Name: w.Name, Go: w.Go, Files: w.Files, Generate: (*workloads.Generate)(w.Generate)}
}

// Text returns the passes in the syntax of `opt -p`. Joining them also mends
// fixpoint(a,b), which YAML splits at the comma unless it is quoted.
func (p Pipeline) Text() string { return strings.Join(p.Passes, ",") }

// validate checks all that needs no other file. Pass names are the worker's to check.
func (c *Config) validate() error {
	switch {
	case len(c.Workloads) == 0:
		return c.Blame("workloads", errors.New("the config has no workloads"))
	case len(c.Pipelines) == 0:
		return c.Blame("pipelines", errors.New("the config has no pipelines"))
	case c.Jobs < 0 || c.Jobs > MaxJobs:
		return c.Blame("jobs", fmt.Errorf("jobs must be from 1 to %d, or 0 for one on each core", MaxJobs))
	case c.Codegen.name == "" && len(c.Codegen.LLC) == 0:
		return c.Blame("codegen", errors.New("codegen must be amd64, none, or {llc: [llc, OPTIONS...]}"))
	}
	err := cmp.Or(c.validateWords("worker", c.Worker, Repo), c.validateWords("build", c.Build, Repo), c.validateWords("codegen.llc", c.Codegen.LLC, Repo))
	if err != nil {
		return err
	}
	if err := c.validateWorkloads(); err != nil {
		return err
	}
	return cmp.Or(c.validatePipelines(), c.validateGate(), c.validateSlurm())
}

func (c *Config) validateWorkloads() error {
	taken := map[string]bool{}
	for i, w := range c.Workloads {
		key := fmt.Sprintf("workloads[%d]", i)
		if err := claim(taken, "workload", w.Name); err != nil {
			return c.Blame(key+".name", err)
		}
		if err := w.Spec().Validate(); err != nil {
			return c.Blame(key, err)
		}
	}
	return nil
}

func (c *Config) validatePipelines() error {
	taken := map[string]bool{}
	for i, p := range c.Pipelines {
		key := fmt.Sprintf("pipelines[%d]", i)
		if err := claim(taken, "pipeline", p.Name); err != nil {
			return c.Blame(key+".name", err)
		}
		switch {
		case len(p.Passes) == 0 && len(p.Command) == 0:
			return c.Blame(key+".passes", fmt.Errorf("pipeline %q has no passes and no command; to measure the input as it is, write passes: [O0]", p.Name))
		case len(p.Passes) > 0 && len(p.Command) > 0:
			return c.Blame(key+".command", fmt.Errorf("pipeline %q has both passes and a command; it takes one of them", p.Name))
		case len(p.Passes) > 0 && len(p.Exports) > 0:
			return c.Blame(key+".exports", fmt.Errorf("pipeline %q has passes, which hide no symbol; exports is for a command", p.Name))
		}
		if err := c.validateWords(key+".command", p.Command, In, Out, Repo); err != nil {
			return err
		}
	}
	return nil
}

func claim(taken map[string]bool, what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fmt.Errorf("this %s needs a name", what)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the %s name %q holds a control character", what, name)
	case taken[name]:
		return fmt.Errorf("there is already a %s named %q", what, name)
	}
	taken[name] = true
	return nil
}
