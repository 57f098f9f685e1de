package dynamic

import (
	"fmt"

	"github.com/optbench/optbench/workloads/internal/random"
)

const maxNesting = 2

func (g *generator) statement(depth int) {
	g.budget--
	choice := g.Below(21)
	if depth >= maxNesting || len(g.variables) >= maxVariables {
		choice %= 7
	}
	switch choice {
	case 0, 1, 2, 3:
		g.assign()
	case 4, 5:
		g.mutate()
	case 6:
		g.escape()
	case 7, 8, 9, 10:
		g.declare(random.Pick(g.Source, integer, integer, float, text, boolean, list, tuple, point, point, scope, anything))
	case 11, 12, 13:
		g.conditional(depth)
	case 14, 15, 16:
		g.loop(depth)
	case 17:
		g.unpack()
	default:
		g.idiom()
	}
}

func (g *generator) block(depth int, declared ...variable) {
	outer := len(g.variables)
	g.variables = append(g.variables, declared...)
	g.statement(depth + 1)
	if g.budget > 0 && g.OneIn(2) {
		g.statement(depth + 1)
	}
	if len(g.variables) > outer+len(declared) {
		g.line("%s ^= %s", g.target(integer), g.digest(g.variables[len(g.variables)-1]))
	}
	g.variables = g.variables[:outer]
}

func (g *generator) declare(c class) { g.define(c, g.expression(c, g.Below(2))) }

func (g *generator) define(c class, value string) string {
	name := g.newName()
	g.line("%s := %s", name, value)
	g.variables = append(g.variables, variable{name: name, class: c})
	return name
}

// target returns a variable that may be assigned, and declares one if there is none.
func (g *generator) target(c class) string {
	for range 2 * len(g.variables) {
		if v := g.recent(); v.class == c && !v.fixed {
			return v.name
		}
	}
	for _, v := range g.variables {
		if v.class == c && !v.fixed {
			return v.name
		}
	}
	return g.define(c, g.expression(c, 0))
}

// recent returns a variable, and prefers the later ones.
func (g *generator) recent() variable {
	return g.variables[max(g.Below(len(g.variables)), g.Below(len(g.variables)))]
}

func (g *generator) assign() {
	switch v := g.recent(); {
	case v.fixed || v.class == none || v.class == scope:
		g.line("%s++", g.target(integer))
	case v.class == text:
		g.line("%s += %s", v.name, g.leaf(text))
	case (v.class == integer || v.class == float) && g.OneIn(2):
		g.line("%s %s= %s", v.name, g.pick("+", "-", "*"), g.expression(v.class, 1))
	default:
		g.line("%s = %s", v.name, g.expression(v.class, 1+g.Below(2)))
	}
}

func (g *generator) mutate() {
	switch v := g.recent(); v.class {
	case list, point, scope:
		g.line("%s %s %s", g.digest(v), g.pick("=", "=", "+="), g.expression(integer, 1))
	default:
		g.assign()
	}
}

// escape leaves the straight path, on some condition.
func (g *generator) escape() {
	g.line("if %s {", g.condition())
	switch {
	case g.loops > 0 && g.OneIn(2):
		g.line("%s", g.pick("break", "continue"))
	case g.OneIn(2):
		g.line("return %s", g.leaf(g.result))
	default:
		if g.OneIn(2) {
			g.assign()
		}
		g.line("cold()")
		g.assign()
	}
	g.line("}")
}

func (g *generator) conditional(depth int) {
	g.line("if %s {", g.condition())
	g.block(depth)
	if g.OneIn(2) {
		g.line("} else {")
		g.block(depth)
	}
	g.line("}")
}

func (g *generator) loop(depth int) {
	counter := variable{g.newName(), integer, true}
	switch i, turns := counter.name, 2+g.Below(3); g.Below(4) {
	case 0:
		g.line("for %s := range %d {", i, turns)
	case 1:
		g.line("for _, %s := range %s {", i, g.leaf(random.Pick(g.Source, list, tuple)))
	case 2:
		g.line("for %s := 0; %[1]s < %d && %[1]s < %[3]s; %[1]s++ {", i, turns, g.leaf(integer))
	default:
		g.line("for %s := %d; %[1]s > 0; %[1]s-- {", i, turns)
	}
	g.loops++
	g.block(depth, counter)
	g.loops--
	g.line("}")
}

func (g *generator) unpack() {
	a, b := g.newName(), g.newName()
	g.line("%s, %s := %s", a, b, g.expression(tuple, 1))
	g.variables = append(g.variables, variable{name: a, class: integer}, variable{name: b, class: integer})
}

// idiom writes one of the patterns that random statements would seldom form.
func (g *generator) idiom() {
	switch n := g.target(integer); g.Below(10) {
	case 0: // set on one path, and read on that path alone
		flag, late := g.define(boolean, "truth("+g.condition()+")"), g.newName()
		g.line("var %s int\nif %s {\n%[1]s = %[3]s\n}", late, flag, g.expression(integer, 1))
		g.line("if %s {\n%s += %s\n}", flag, n, late)
	case 1: // the old string is dead, or else is not
		s := g.define(text, g.leaf(text)+" + "+g.leaf(text))
		if g.OneIn(3) {
			g.define(text, s)
		}
		g.line("for range 2 {\n%s += %s\n}", s, g.leaf(text))
	case 2: // an object that outlives its turn of a loop
		p := g.define(point, g.constant(point))
		g.line("for i := range 2 {\nnext := &Point{i, %s}\n%[1]s += %s.x\n%[2]s = next\n}", n, p)
	case 3: // an object that escapes on one path
		p := g.define(point, g.constant(point))
		g.line("if %s {\nreturn %s\n}", g.condition(), p)
	case 4: // a box that outlives its turn, and is seen only by generic operators
		last := g.define(anything, g.constant(anything))
		g.line("for i := range 3 {\nnext := (%s - i).(any)\nif next < %s {\n%[1]s++\n}\n%[2]s = next\n}", n, last)
	case 5: // a record that may be looked at while it is half made
		p := g.newName()
		g.line("%s := new(Point)\n%[1]s.x = %s", p, g.leaf(integer))
		g.line(g.pick("%[1]s ^= %[2]s.x", "if %[1]s > 2 {\nreturn %[2]s\n}", "%[1]s = peek(%[2]s)", "%[1]s++\n%[2]s.x = %[1]s"), n, p)
		g.line("%s.y = %s", p, g.expression(integer, 1))
		g.variables = append(g.variables, variable{name: p, class: point})
	case 6: // a string that a record still holds
		s, holder := g.define(text, g.leaf(text)+" + "+g.leaf(text)), g.newName()
		g.line("%s := &Tagged{%s, 0, 0}\n%[2]s += %s\n%s += len(%[1]s.tag)", holder, s, g.leaf(text), n)
	case 7: // a float of which only the bits are used
		x := g.newName()
		g.line("%s := %s\nif %s {\n%[1]s = unsigned(%[4]s, 0)\n}\n%[4]s ^= %[1]s", x, g.leaf(float), g.condition(), n)
	default:
		g.line("%s = %s", n, g.chain())
	}
}

// chain returns a sum that only its low bits are taken from. A few are too long to stay exact.
func (g *generator) chain() string {
	terms := 2 + g.Below(3)
	if !g.python && g.OneIn(6) {
		terms = 19 + g.Below(6)
	}
	sum := g.leaf(integer)
	if !g.python && g.OneIn(3) {
		sum = "(" + sum + ").(float)" // the profile has seen it overflow
	}
	for range terms {
		sum += g.pick(" + ", " + ", " - ") + g.leaf(integer)
	}
	return fmt.Sprintf("(%s) %s", sum, g.pick("| 0", "& 65535", ">> 1"))
}
