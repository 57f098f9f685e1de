package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Program is what the outputs of a workload are linked into. Its commands run in the config's folder.
type Program struct {
	Link   []string `json:"link"`
	Run    []string `json:"run,omitempty"` // empty for the program with no arguments
	Expect string   `json:"expect"`        // a file of what it must print
}

// RunWords returns the command that runs the program.
func (p *Program) RunWords() []string {
	if len(p.Run) == 0 {
		return []string{Binary}
	}
	return p.Run
}

// Links reports whether a pipeline makes a program of a workload. A table is nothing to link.
func (c *Config) Links(p Pipeline, w Workload) bool {
	return w.Program != nil && p.Output != Table && c.Runs(p, w)
}

func (c *Config) validateProgram(key string, w Workload) error {
	p := w.Program
	if p == nil {
		return nil
	}
	givesIR := func(pipeline Pipeline) bool { return c.Links(pipeline, w) && pipeline.Output == IR }
	switch {
	case len(w.Patterns()) == 0:
		return c.Blame(key, errors.New("a program needs a workload with files or sources"))
	case !Mentions(p.Link, Objects) || !Mentions(p.Link, Out):
		return c.Blame(key+".link", fmt.Errorf("a program needs `link`, a command that reads %s and writes %s", Objects, Out))
	case !Mentions(p.RunWords(), Binary):
		return c.Blame(key+".run", fmt.Errorf("`run` must name %s", Binary))
	case p.Expect == "":
		return c.Blame(key+".expect", errors.New("a program needs `expect`, a file of what it must print"))
	case c.Codegen.None() && slices.ContainsFunc(c.Pipelines, givesIR):
		return c.Blame(key, errors.New("a program needs machine code, and codegen is none"))
	}
	return cmp.Or(
		c.validateWords(key+".link", p.Link, Objects, Out, Repo, Folder),
		c.validateWords(key+".run", p.Run, Binary, Repo, Folder))
}
