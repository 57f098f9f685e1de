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
	return workloads.Spec{Name: w.Name, Go: w.Go, Files: w.Files, Sources: w.Sources, Generate: (*workloads.Generate)(w.Generate)}
}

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
	err := cmp.Or(
		c.validateWords("worker", c.Worker, Repo, Folder),
		c.validateWords("build", c.Build, Repo, Folder),
		c.validateWords("codegen.llc", c.Codegen.LLC, Repo, Folder))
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
		if err := c.validateProgram(key+".program", w); err != nil {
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
