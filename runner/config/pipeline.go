package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Pipeline is a named way to compile: built-in passes, or a command.
type Pipeline struct {
	Name      string   `json:"name"`
	Passes    []string `json:"passes,omitempty"`
	Command   []string `json:"command,omitempty"`
	Output    Output   `json:"output,omitempty"`
	Assemble  []string `json:"assemble,omitempty"`  // turns the output into an object
	Exports   []string `json:"exports,omitempty"`   // the only symbols that the command need leave visible
	Workloads []string `json:"workloads,omitempty"` // empty for all that it can read
}

// An Output is the format of what a command writes.
type Output string

// The outputs.
const (
	IR       Output = "" // so that to write the default changes no run's config
	Object   Output = "object"
	Assembly Output = "assembly"
	Table    Output = "table"
)

// UnmarshalText reads one of the outputs.
func (o *Output) UnmarshalText(text []byte) error {
	const ir = "ir"
	if *o = Output(text); *o == ir {
		*o = IR
	}
	return oneOf(string(text), ir, string(Object), string(Assembly), string(Table))
}

// Runs reports whether a pipeline is measured on a workload.
//
// A command from IR is most likely an optimiser, so it gets sources only if it names them or there is nothing else.
func (c *Config) Runs(p Pipeline, w Workload) bool {
	switch {
	case len(p.Passes) > 0 && !w.IsIR():
		return false
	case len(p.Workloads) > 0:
		return slices.Contains(p.Workloads, w.Name)
	}
	return w.IsIR() || p.Output != IR || !slices.ContainsFunc(c.Workloads, Workload.IsIR)
}

// Omitted returns the names of the workloads that a pipeline does not run on.
func (c *Config) Omitted(p Pipeline) (names []string) {
	for _, w := range c.Workloads {
		if !c.Runs(p, w) {
			names = append(names, w.Name)
		}
	}
	return names
}

// IsIR reports whether the workload's files are read as LLVM IR.
func (w Workload) IsIR() bool { return len(w.Sources) == 0 }

// Patterns returns those that find the user's own files of the workload.
func (w Workload) Patterns() []string { return slices.Concat(w.Files, w.Sources) }

func (c *Config) validatePipelines() error {
	taken := map[string]bool{}
	for i, p := range c.Pipelines {
		key := fmt.Sprintf("pipelines[%d]", i)
		if err := claim(taken, "pipeline", p.Name); err != nil {
			return c.Blame(key+".name", err)
		}
		if field, err := p.validate(); err != nil {
			return c.Blame(key+"."+field, fmt.Errorf("pipeline %q %w", p.Name, err))
		}
		err := cmp.Or(
			c.validateWords(key+".command", p.Command, In, Out, Repo, Folder),
			c.validateWords(key+".assemble", p.Assemble, In, Out, Repo, Folder),
			c.validateWorkloadsOf(key, p))
		if err != nil {
			return err
		}
	}
	for i, w := range c.Workloads {
		if !slices.ContainsFunc(c.Pipelines, func(p Pipeline) bool { return c.Runs(p, w) }) {
			return c.Blame(fmt.Sprintf("workloads[%d]", i), fmt.Errorf("no pipeline runs on workload %q; name it in the `workloads` of one that can read it", w.Name))
		}
	}
	return nil
}

func (p Pipeline) validate() (field string, err error) {
	hasPasses := len(p.Passes) > 0
	switch {
	case !hasPasses && len(p.Command) == 0:
		return "passes", errors.New("has no passes and no command; to measure the input as it is, write passes: [O0]")
	case hasPasses && len(p.Command) > 0:
		return "command", errors.New("has both passes and a command; it takes one of them")
	case hasPasses && len(p.Exports) > 0:
		return "exports", errors.New("has passes, which hide no symbol; exports is for a command")
	case hasPasses && p.Output != IR:
		return "output", errors.New("has passes, which give IR; output is for a command")
	case len(p.Exports) > 0 && p.Output != IR:
		return "exports", errors.New("writes no IR, so its symbols are not checked; take exports out")
	case len(p.Assemble) > 0 && p.Output != Assembly:
		return "assemble", errors.New("has assemble, which needs output: assembly")
	case len(p.Assemble) > 0 && !Mentions(p.Assemble, Out):
		return "assemble", fmt.Errorf("must tell its assembler to write %s", Out)
	}
	return "", nil
}

func (c *Config) validateWorkloadsOf(key string, p Pipeline) error {
	var names []string
	for _, w := range c.Workloads {
		names = append(names, w.Name)
	}
	for i, name := range p.Workloads {
		err := oneOf(name, names...)
		if err == nil && !c.Runs(p, c.Workloads[slices.Index(names, name)]) {
			err = fmt.Errorf("passes need IR, and %q has sources", name)
		}
		if err != nil {
			return c.Blame(fmt.Sprintf("%s.workloads[%d]", key, i), fmt.Errorf("the workloads of pipeline %q: %w", p.Name, err))
		}
	}
	if !slices.ContainsFunc(c.Workloads, func(w Workload) bool { return c.Runs(p, w) }) {
		return c.Blame(key+".passes", fmt.Errorf("pipeline %q has passes, which need IR, and every workload has sources", p.Name))
	}
	return nil
}

// Text returns the passes in the syntax of `opt -p`. Joining them also mends
// fixpoint(a,b), which YAML splits at the comma unless it is quoted.
func (p Pipeline) Text() string { return strings.Join(p.Passes, ",") }

// WithOptimiserOf returns a copy of c that has the pipelines, the build and the worker of other.
// A pipeline that names its workloads also gets those that are new to other, if its namesake runs on them.
func (c *Config) WithOptimiserOf(other *Config) *Config {
	mixed := *c
	mixed.Pipelines, mixed.Build, mixed.Worker, mixed.Home = slices.Clone(other.Pipelines), other.Build, other.Worker, other.Home
	for i, p := range mixed.Pipelines {
		if len(p.Workloads) > 0 {
			mixed.Pipelines[i].Workloads = slices.Concat(p.Workloads, c.workloadsNewTo(other, p.Name))
		}
	}
	mixed.places = maps.Clone(c.places)
	for key, at := range other.places {
		if top, _, _ := strings.Cut(key, "["); top == "pipelines" || top == "build" || top == "worker" {
			mixed.places[key] = at
		}
	}
	return &mixed
}

func (c *Config) workloadsNewTo(other *Config, pipeline string) (names []string) {
	at := slices.IndexFunc(c.Pipelines, func(p Pipeline) bool { return p.Name == pipeline })
	for _, w := range c.Workloads {
		isNew := !slices.ContainsFunc(other.Workloads, func(known Workload) bool { return known.Name == w.Name })
		if isNew && at >= 0 && c.Runs(c.Pipelines[at], w) {
			names = append(names, w.Name)
		}
	}
	return names
}

// WithPipelines returns a copy of c that has only two of its pipelines, and the workloads that both run on.
func (c *Config) WithPipelines(base, head string) (*Config, error) {
	var names []string
	for _, p := range c.Pipelines {
		names = append(names, p.Name)
	}
	if err := cmp.Or(oneOf(base, names...), oneOf(head, names...)); err != nil {
		return nil, fmt.Errorf("the pipelines of %s: %w", c.Path, err)
	}
	pair := []int{slices.Index(names, base), slices.Index(names, head)}
	narrowed := *c
	narrowed.Pipelines, narrowed.Workloads, narrowed.places = nil, nil, maps.Clone(c.places)
	for i, w := range c.Workloads {
		if c.Runs(c.Pipelines[pair[0]], w) && c.Runs(c.Pipelines[pair[1]], w) {
			narrowed.places.copyEntry(c.places, "workloads", i, len(narrowed.Workloads))
			narrowed.Workloads = append(narrowed.Workloads, w)
		}
	}
	for to, from := range pair {
		narrowed.places.copyEntry(c.places, "pipelines", from, to)
		narrowed.Pipelines = append(narrowed.Pipelines, c.Pipelines[from])
	}
	if len(narrowed.Workloads) == 0 {
		return nil, fmt.Errorf("the pipelines %q and %q have no workload in common", base, head)
	}
	return &narrowed, nil
}

// copyEntry gives an entry of a list the places that it had at another position.
func (p places) copyEntry(source places, list string, from, to int) {
	for key, at := range source {
		if rest, found := strings.CutPrefix(key, fmt.Sprintf("%s[%d]", list, from)); found {
			p[fmt.Sprintf("%s[%d]%s", list, to, rest)] = at
		}
	}
}
