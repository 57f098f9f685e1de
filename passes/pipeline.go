package passes

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/passes/pass"
)

// A Pipeline is a parsed list of passes, with its presets expanded. It never changes.
type Pipeline struct {
	registry *Registry
	elements []element
	steps    []Step
	scope    pass.Scope
}

// A Step is one mention of a pass in a pipeline.
type Step struct {
	Index int    // in [Pipeline.Steps]
	Pass  int    // in [Registry.Passes] and [Driver.Stats]
	Name  string // of the pass
	Text  string // the name, and the options that differ from their defaults
	Scope pass.Scope

	options []int
}

// An element is a step or, if it has a body, a fixpoint.
type element struct {
	step Step
	body []element
}

func (e element) scope() pass.Scope { return max(e.step.Scope, widestScope(e.body)) }

func widestScope(elements []element) (widest pass.Scope) {
	for _, e := range elements {
		widest = max(widest, e.scope())
	}
	return widest
}

func newPipeline(r *Registry, elements []element) *Pipeline {
	p := &Pipeline{registry: r, elements: elements, scope: widestScope(elements)}
	p.number(elements)
	return p
}

func (p *Pipeline) number(elements []element) {
	for i := range elements {
		if e := &elements[i]; e.body != nil {
			p.number(e.body)
		} else {
			e.step.Index = len(p.steps)
			p.steps = append(p.steps, e.step)
		}
	}
}

// Steps returns the steps in the order written. One inside a fixpoint is listed once.
func (p *Pipeline) Steps() []Step { return slices.Clone(p.steps) }

// NeedsModule reports whether any of its passes sees more than one function.
func (p *Pipeline) NeedsModule() bool { return p.scope != pass.FunctionScope }

// Without returns the pipeline that lacks the steps for which omit is true.
func (p *Pipeline) Without(omit func(Step) bool) *Pipeline {
	return newPipeline(p.registry, without(p.elements, omit))
}

func without(elements []element, omit func(Step) bool) []element {
	var kept []element
	for _, e := range elements {
		if e.body == nil && !omit(e.step) {
			kept = append(kept, e)
		} else if body := without(e.body, omit); body != nil {
			kept = append(kept, element{body: body})
		}
	}
	return kept
}

// String returns the canonical form, which has no spaces, presets or default
// options, and parses to the same pipeline. That of the empty one is "O0".
func (p *Pipeline) String() string {
	if len(p.elements) == 0 {
		return "O0"
	}
	return format(p.elements)
}

func format(elements []element) string {
	texts := make([]string, len(elements))
	for i, e := range elements {
		if texts[i] = e.step.Text; e.body != nil {
			texts[i] = fixpointKeyword + "(" + format(e.body) + ")"
		}
	}
	return strings.Join(texts, ",")
}
