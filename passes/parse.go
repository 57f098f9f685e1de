package passes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/passes/pass"
)

const (
	fixpointKeyword = "fixpoint"

	// maxNesting is how deep fixpoints may nest, counting those of presets.
	maxNesting = 4

	maxTextBytes = 256 << 10
	maxSteps     = 10_000 // with presets expanded
)

// A SyntaxError is a fault in the text of a pipeline.
type SyntaxError struct {
	Text   string
	Column int // in characters, from 1
	Cause  string
}

func (e *SyntaxError) Error() string {
	const reach = 60 // characters shown on each side of the fault
	text := []rune(e.Text)
	from, to := min(max(0, e.Column-reach), len(text)), min(max(0, e.Column+reach), len(text))
	shown := string(text[from:to])
	if from > 0 {
		shown = "..." + shown
	}
	if to < len(text) {
		shown += "..."
	}
	return fmt.Sprintf("pipeline %q, column %d: %s", shown, e.Column, e.Cause)
}

// Parse reads a pipeline. Any error is a [*SyntaxError].
//
//	list    = [ element { "," element } ]
//	element = preset | pass [ "<" option { ( ";" | "," ) option } ">" ] | "fixpoint(" list ")"
//	option  = name [ "=" ( integer | "true" | "false" ) ]
func (r *Registry) Parse(text string) (*Pipeline, error) {
	if len(text) > maxTextBytes {
		return nil, &SyntaxError{text, 1, fmt.Sprintf("a pipeline can have at most %d KiB of text", maxTextBytes>>10)}
	}
	elements, err := (&parser{registry: r, text: text, steps: new(int)}).all(0)
	if err != nil {
		return nil, err
	}
	return newPipeline(r, elements), nil
}

type parser struct {
	registry *Registry
	text     string
	pos      int
	steps    *int // so far, in the whole pipeline
}

func (p *parser) all(depth int) ([]element, *SyntaxError) {
	if p.skipSpace(); p.pos == len(p.text) {
		return nil, nil
	}
	elements, err := p.list(depth)
	if err == nil && p.pos < len(p.text) {
		return nil, p.expected(`","`)
	}
	return elements, err
}

func (p *parser) list(depth int) ([]element, *SyntaxError) {
	var elements []element
	for {
		more, err := p.element(depth)
		if err != nil {
			return nil, err
		}
		if elements = append(elements, more...); !p.accept(',') {
			return elements, nil
		}
	}
}

func (p *parser) element(depth int) ([]element, *SyntaxError) {
	r := p.registry
	name, at := p.word()
	switch {
	case name == "":
		return nil, p.expected("a pass")
	case name == fixpointKeyword:
		return p.fixpoint(at, depth)
	case r.findPass(name) >= 0:
		if *p.steps++; *p.steps > maxSteps {
			return nil, p.fail(at, "a pipeline can have at most %d passes", maxSteps)
		}
		step, err := p.step(r.findPass(name))
		return []element{{step: step}}, err
	case r.findPreset(name) < 0:
		return nil, p.fail(at, "unknown pass %.60q%s", name, suggest.Hint(name, r.names()))
	case p.accept('<'):
		return nil, p.fail(at, "%s is a preset, and takes no options", name)
	}
	elements, err := (&parser{registry: r, text: r.presets[r.findPreset(name)].Passes, steps: p.steps}).all(depth)
	if err != nil {
		return nil, p.fail(at, "in %s: %s", name, err.Cause)
	}
	return elements, nil
}

func (p *parser) fixpoint(at, depth int) ([]element, *SyntaxError) {
	if depth == maxNesting {
		return nil, p.fail(at, "fixpoints nest at most %d deep", maxNesting)
	}
	if !p.accept('(') {
		return nil, p.expected(`"("`)
	}
	body, err := p.list(depth + 1)
	switch {
	case err != nil:
		return nil, err
	case !p.accept(')'):
		return nil, p.expected(`"," or ")"`)
	case body == nil:
		return nil, nil
	}
	return []element{{body: body}}, nil
}

func (p *parser) step(index int) (Step, *SyntaxError) {
	info := p.registry.passes[index]
	step := Step{Pass: index, Name: info.Name, Text: info.Name, Scope: info.Scope}
	for _, o := range info.Options {
		step.options = append(step.options, o.Default)
	}
	if !p.accept('<') {
		return step, nil
	}
	seen := make([]bool, len(info.Options))
	for more := true; more; more = p.accept(';') || p.accept(',') {
		if err := p.option(info, step.options, seen); err != nil {
			return step, err
		}
	}
	if !p.accept('>') {
		return step, p.expected(`";" or ">"`)
	}
	var changed []string
	for i, o := range info.Options {
		if step.options[i] != o.Default {
			changed = append(changed, o.Name+"="+strconv.Itoa(step.options[i]))
		}
	}
	if changed != nil {
		step.Text += "<" + strings.Join(changed, ";") + ">"
	}
	return step, nil
}

func (p *parser) option(info pass.Info, values []int, seen []bool) *SyntaxError {
	names := optionNames(info)
	name, at := p.word()
	i := slices.Index(names, name)
	switch {
	case len(names) == 0:
		return p.fail(at, "%s takes no options", info.Name)
	case name == "":
		return p.expected("an option")
	case i < 0:
		return p.fail(at, "%s has no option %.60q%s", info.Name, name, suggest.Hint(name, names))
	case seen[i]:
		return p.fail(at, "the option %s is set twice", name)
	}
	text := "1"
	if p.accept('=') {
		text, at = p.word()
	}
	n, err := strconv.Atoi(text)
	if truth := slices.Index([]string{"false", "true"}, text); truth >= 0 {
		n, err = truth, nil
	}
	if o := info.Options[i]; err != nil || n < o.Min || n > o.Max {
		return p.fail(at, "the option %s takes an integer from %d to %d, not %.60q", name, o.Min, o.Max, text)
	}
	values[i], seen[i] = n, true
	return nil
}

const spaces = " \t\r\n"

func (p *parser) skipSpace() { p.pos = len(p.text) - len(strings.TrimLeft(p.text[p.pos:], spaces)) }

// word returns the text up to the next space or punctuation, and where it starts.
func (p *parser) word() (word string, at int) {
	p.skipSpace()
	word, at = p.text[p.pos:], p.pos
	if end := strings.IndexAny(word, spaces+",;()<>="); end >= 0 {
		word = word[:end]
	}
	p.pos += len(word)
	return word, at
}

func (p *parser) accept(punctuation byte) bool {
	if p.skipSpace(); p.pos == len(p.text) || p.text[p.pos] != punctuation {
		return false
	}
	p.pos++
	return true
}

func (p *parser) expected(what string) *SyntaxError {
	if p.pos == len(p.text) {
		return p.fail(p.pos, "expected %s, but the pipeline ends", what)
	}
	found, _ := utf8.DecodeRuneInString(p.text[p.pos:])
	return p.fail(p.pos, "expected %s, not %q", what, string(found))
}

func (p *parser) fail(at int, format string, args ...any) *SyntaxError {
	return &SyntaxError{p.text, utf8.RuneCountInString(p.text[:at]) + 1, fmt.Sprintf(format, args...)}
}
