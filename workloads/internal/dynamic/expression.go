package dynamic

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/workloads/internal/random"
)

// A form is an expression with holes. A hole is a class between angle quotes.
type form = string

// forms lists what both languages can compute, by the class of the result.
var forms = map[class][]form{
	integer: {
		"(‹int› + ‹int›)", "(‹int› + ‹int›)", "(‹int› - ‹int›)", "(‹int› * ‹int›)", "(‹int› * 3)", "-(‹int›)",
		"(‹int› & ‹int›)", "(‹int› | ‹int›)", "(‹int› ^ ‹int›)", "(‹int› << 3)", "(‹int› >> 2)", "(‹int› >> ‹int›)",
		"(‹int› || ‹int›)", "len(‹string›)", "len(‹[]int›)", "‹[]int›[‹index›]", "‹tuple[int]›[‹index›]", "‹*Point›.x", "‹*Point›.y",
		"larger(‹int›, ‹int›)", "clamp(‹int›)", "second(‹int›, ‹int›)", "halve(‹int›)", "digits(‹int›)", "zero()",
		"advance(‹Env›)", "shift(‹*Point›, ‹int›)", "same(‹int›).(int)", "arguments[0].(int)",
	},
	float: {
		"(‹float› + ‹float›)", "(‹float› - ‹int›)", "(‹float› * ‹float›)", "(‹float› / ‹float›)", "(‹int› / ‹int›)",
		"-(‹float›)", "square(‹float›)", "number(‹int›)",
	},
	boolean: {
		"(‹int› < ‹int›)", "(‹int› <= ‹int›)", "(‹int› > ‹int›)", "(‹int› == ‹int›)", "(‹int› != ‹int›)",
		"(‹float› < ‹float›)", "(‹float› >= ‹int›)", "(‹string› == ‹string›)", "!‹bool›", "!‹int›",
		"is(‹any›, None)", "isnot(‹*Point›, ‹*Point›)", "(‹any› < ‹int›)",
	},
	text:     {"(‹string› + ‹string›)", "(‹string› + ‹string›)", "(‹string› || ‹string›)"},
	list:     {"[]int{‹int›, ‹int›, ‹int›}"},
	tuple:    {"tuple[int]{‹int›, ‹int›}"},
	point:    {"newPoint(‹int›, ‹int›)", "(&Point{‹int›, ‹int›})"},
	scope:    {"(Env{‹int›, ‹int›})"},
	none:     {"None"},
	anything: {"(‹int›).(any)", "‹float›.(any)", "same(‹string›)", "(‹any› + ‹int›)", "(‹bool› && ‹int›)"},
}

var pythonForms = map[class][]form{
	integer: {
		"quotient(‹int›, ‹int›)", "(‹int› % 7)", "int(‹int›)", "int(‹bool›)", "(‹int› + ‹bool›)", "(‹int› + !‹int›)",
		"‹[]int›[-1]", "‹tuple[int]›[-2]", "len(‹tuple[int]›)", "Point.origin.(int)", "typeOf(‹int›).size.(int)",
	},
	float: {"(‹float›.(double) * 0.5)", "(‹float›.(double) + ‹float›)"},
	boolean: {
		"(‹None› == None)", "(‹None› != None)", "is(typeOf(‹any›), Int)", "is(typeOf(‹float›), Float)", "is(‹bool›, True)",
		"isnot(‹int›, None)", "truth(‹[]int›)", "!‹string›", "!‹tuple[int]›", "in(‹int›, ‹tuple[int]›)",
	},
	anything: {"matmul(‹int›, ‹int›)", "matches(‹int›, ‹int›)", "(‹int›).(any)"},
}

var javaScriptForms = map[class][]form{
	integer: {
		"((‹int› + ‹int›) | 0)", "((‹int› - ‹int› + ‹int›) | 0)", "((‹int› * 31 + ‹int›) | 0)", "((‹int› * ‹int›) | 0)",
		"(((‹int› & 65535) * 40503) | 0)", "(‹float› | 0)", "(+(‹any›) | 0)", "unsigned(‹int›, 5).(int)", "(‹int› << ‹int›)",
		"arguments[‹int› & 1].(int)", "len(arguments)", "((‹int›).(any) ^ ‹int›)", "(((‹int›).(float) * 33 - ‹int›) | 0)",
		"(((‹int›).(float) * ‹int›) | 0)",
	},
	float: {"(1 / (‹int› * ‹int›))", "(1 / -(‹int›))", "unsigned(‹int›, 0)", "+(‹any›)", "(+(‹float›) * ‹float›)"},
}

// mistakes are forms whose profile is wrong on some runs, or on all.
var mistakes = map[class][]form{
	integer: {"(‹int› / 2).(int)", "(‹bool› && ‹int›).(int)", "(‹int› + 2147483000)", "(‹int› * 65537)", "‹[]int›[‹int›]", "‹bool›.(int)"},
	float:   {"(‹int› || ‹float›).(float)"},
	point:   {"((‹bool› && ‹*Point›) || (&Tagged{label, ‹int›, 2})).(*Point)"},
	list:    {"((‹bool› && ‹[]int›) || ‹tuple[int]›).([]int)"},
	tuple:   {"((‹bool› && ‹tuple[int]›) || ‹[]int›).(tuple[int])"},
}

func (g *generator) expression(c class, depth int) string {
	own := javaScriptForms[c]
	if g.python {
		own = pythonForms[c]
	}
	switch {
	case depth <= 0 && c == integer && g.OneIn(5):
		return g.constant(c)
	case depth <= 0:
		return g.leaf(c)
	case c == integer && g.loops == 0 && len(g.leaves) > 0 && g.OneIn(25):
		return g.call(random.Pick(g.Source, g.leaves...))
	case mistakes[c] != nil && g.OneIn(20):
		return g.fill(g.pick(mistakes[c]...), depth)
	case own != nil && g.OneIn(3):
		return g.fill(g.pick(own...), depth)
	}
	return g.fill(g.pick(forms[c]...), depth)
}

// fill puts an expression in each hole.
func (g *generator) fill(f form, depth int) string {
	var filled strings.Builder
	for f != "" {
		before, rest, found := strings.Cut(f, "‹")
		hole, after, _ := strings.Cut(rest, "›")
		filled.WriteString(before)
		if f = after; hole == "index" {
			filled.WriteString(g.index())
		} else if found {
			filled.WriteString(g.expression(class(hole), depth-1-g.Below(2)))
		}
	}
	return filled.String()
}

func (g *generator) call(to callee) string {
	g.calls = true
	args := make([]string, len(to.params))
	for i, param := range to.params {
		args[i] = g.leaf(param.class)
	}
	return fmt.Sprintf("%s(%s)", to.name, strings.Join(args, ", "))
}

// index is in range for every list and tuple that a function makes.
func (g *generator) index() string {
	if g.OneIn(3) {
		return g.leaf(integer) + " & 1"
	}
	return g.pick("0", "1")
}

// condition mostly depends on an argument, so that both ways can be taken.
func (g *generator) condition() string {
	switch param := g.variables[g.Below(g.params)]; g.Below(8) {
	case 0:
		return g.recent().name
	case 1:
		return param.name
	case 2:
		return g.comparison(param) + g.pick(" && ", " || ") + g.expression(boolean, 1)
	case 3:
		return g.expression(boolean, 1)
	default:
		return g.comparison(param)
	}
}

func (g *generator) comparison(v variable) string {
	left := g.digest(v)
	if v.class == float {
		left = v.name
	}
	right := g.leaf(integer)
	if right == left || g.OneIn(2) {
		right = g.pick("1", "2", "3", "7")
	}
	return fmt.Sprintf("(%s %s %s)", left, g.pick("<", "<=", ">", ">=", "!="), right)
}

func (g *generator) leaf(c class) string {
	for range 6 {
		if v := g.recent(); v.class == c {
			return v.name
		} else if c == anything && v.class == integer {
			return v.name + ".(any)"
		}
	}
	return g.constant(c)
}

// constants are in parentheses where Go's syntax would otherwise take their braces for a block.
var constants = map[class][]form{
	integer:  {"0", "1", "1", "2", "3", "7", "(-1)", "(-5)", "10", "255", "1000", "limit"},
	float:    {"0.5", "2.0", "1.25", "(-3.5)", "0.0", "scale"},
	boolean:  {"True", "False"},
	text:     {`"a"`, `", "`, `""`, `"name"`, "label"},
	list:     {"([]int{‹int›, 4})", "make([]int, 3)"},
	tuple:    {"(tuple[int]{3, 5, 8})", "(tuple[int]{-1, 0})"},
	point:    {"(&Point{‹int›, 1})", "newPoint(2, ‹int›)"},
	scope:    {"(Env{‹int›, 2})"},
	none:     {"None"},
	anything: {"(2).(any)", "(0.5).(any)", "True.(any)"},
}

func (g *generator) constant(c class) string { return g.fill(g.pick(constants[c]...), 0) }
