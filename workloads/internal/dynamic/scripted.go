package dynamic

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/optbench/optbench/workloads/internal/jit"
	"github.com/optbench/optbench/workloads/internal/random"
	"github.com/optbench/optbench/workloads/internal/script"
	"github.com/optbench/optbench/workloads/internal/target"
)

//go:embed prelude.dyn
var prelude string

// A class is a type of the source language, as it is spelled there.
type class string

const (
	integer  class = "int"
	float    class = "float"
	boolean  class = "bool"
	text     class = "string"
	list     class = "[]int"
	tuple    class = "tuple[int]"
	point    class = "*Point"
	scope    class = "Env"
	none     class = "None"
	anything class = "any"
)

// maxVariables bounds the size of a frame state.
const maxVariables = 9

type variable struct {
	name  string
	class class
	fixed bool // a loop or an unbound variable depends on it
}

type callee struct {
	name   string
	params []variable
}

// A generator writes the source of one language's functions.
type generator struct {
	*random.Source
	python bool
	leaves []callee // earlier functions that give an int, and call no others

	body
}

// body is what starts afresh in each function.
type body struct {
	source    strings.Builder
	variables []variable
	params    int
	result    class
	names     int
	budget    int // statements left to write
	loops     int
	calls     bool
}

func scripted(language script.Language) func(*target.Module, *random.Source) (writer, error) {
	return func(m *target.Module, choices *random.Source) (writer, error) {
		g, s := &generator{Source: choices, python: language == script.Python}, script.New(m.Module, language)
		_, err := s.Load("prelude.dyn", prelude)
		return func(name string) error {
			source := g.function(name)
			functions, err := s.Load(name, source)
			if err != nil {
				return fmt.Errorf("%w, in:\n%s", err, source)
			}
			jit.Compile(m, functions[0])
			return nil
		}, err
	}
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.source, format+"\n", args...) }

func (g *generator) pick(choices ...string) string { return random.Pick(g.Source, choices...) }

func (g *generator) newName() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func (g *generator) function(name string) string {
	// Most functions are short, and a few are long.
	g.body = body{budget: 3 + g.Below(4<<g.Below(3)), params: 1 + g.Below(3)}
	g.result = random.Pick(g.Source, integer, integer, integer, float, text, anything)
	var params []string
	for i := range g.params {
		v := variable{name: g.newName(), class: integer}
		if i > 0 {
			v.class = random.Pick(g.Source, integer, integer, integer, float, float, text, boolean, list, tuple, point, none, anything)
		}
		g.variables, params = append(g.variables, v), append(params, v.name+" "+string(v.class))
	}
	g.line("func %s(%s) %s {", name, strings.Join(params, ", "), g.result)
	g.declare(g.result)
	result := g.variables[g.params]
	for g.budget > 0 {
		g.statement(0)
	}
	g.line("return %s\n}", g.summary(result))
	if g.result == integer && !g.calls {
		g.leaves = append(g.leaves, callee{name, g.variables[:g.params]})
	}
	return g.source.String()
}

// summary makes a result of some variables, so that most of the code is live.
func (g *generator) summary(result variable) string {
	last := g.variables[len(g.variables)-1]
	if last == result {
		last = g.variables[g.params-1]
	}
	switch {
	case result.class == integer:
		return fmt.Sprintf("%s %s %s", result.name, g.pick("+", "^", "-"), g.digest(last))
	case last.class != scope:
		return fmt.Sprintf("%s, %s", result.name, last.name)
	}
	return result.name
}

// digest returns an int that depends on v if there is a simple one, and else the first argument.
func (g *generator) digest(v variable) string {
	switch v.class {
	case integer:
		return v.name
	case text:
		return "len(" + v.name + ")"
	case list, tuple:
		return v.name + "[" + g.index() + "]"
	case point:
		return v.name + g.pick(".x", ".y")
	case scope:
		return v.name + ".total"
	}
	return g.variables[0].name
}
