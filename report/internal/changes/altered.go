package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/listing"
)

// A qualifier is a flag, an attribute or a kind of metadata, and the operation that has it.
type qualifier struct{ operation, name string }

// A census counts the spellings of each qualifier.
type census map[qualifier]map[string]int

// add counts those of a line. Nested says whether those of its constant expressions count too.
func (c census) add(l listing.Line, sign int, nested bool) {
	operations := texts(l.Tokens, listing.Operation)
	if len(operations) == 0 {
		return
	}
	own := operations[0] // a call, even of an intrinsic
	expression := ""     // whose flags these are, since they follow it
	seen := 0
	for _, t := range l.Tokens {
		if t.Class != listing.Qualifier {
			expression = ""
		}
		switch {
		case t.Class == listing.Operation:
			if seen > 0 {
				expression = t.Text
			}
			seen++
		case t.Class == listing.Qualifier && (nested || expression == ""):
			c.count(cmp.Or(expression, own), t.Text, sign)
		}
	}
}

func (c census) count(operation, spelling string, sign int) {
	q := qualifier{operation, spelling}
	if end := strings.IndexAny(spelling, "( "); end > 0 {
		q.name = spelling[:end]
	}
	if c[q] == nil {
		c[q] = map[string]int{}
	}
	c[q][spelling] += sign
}

// qualifierEdits returns an edit for each qualifier that a line gains or loses, or that has other arguments.
func qualifierEdits(r *row) (edits []edit) {
	sameExpressions := slices.Equal(texts(r.base.Tokens, listing.Operation), texts(r.head.Tokens, listing.Operation))
	counts := census{}
	counts.add(r.base, -1, sameExpressions)
	counts.add(r.head, +1, sameExpressions)
	for q, spellings := range counts {
		gain, differs := 0, false
		for _, count := range spellings {
			gain += count
			differs = differs || count != 0
		}
		detail := "another " + q.name
		if gain > 0 {
			detail = "gains " + q.name
		} else if gain < 0 {
			detail = "loses " + q.name
		}
		if differs {
			edits = append(edits, edit{title: title{q.operation, detail}, rows: []int{r.at}, focus: q.name})
		}
	}
	return edits
}

// operandChange says how a line differs apart from its qualifiers, or returns "".
// The difference is telling unless a change elsewhere would be enough to cause it.
func operandChange(r *row, syntax listing.Syntax) (detail string, telling bool) {
	base, head := withoutQualifiers(r.base), withoutQualifiers(r.head)
	differ := func(class listing.Class) bool { return !slices.Equal(texts(base, class), texts(head, class)) }
	sameForm := slices.EqualFunc(base, head, func(a, b listing.Token) bool { return a.Class == b.Class })
	switch {
	case sameForm && slices.EqualFunc(base, head, func(a, b listing.Token) bool { return a.Text == b.Text }):
		return "", false
	case syntax != listing.IR && (!sameForm || differ(listing.Punctuation)):
		return "another form of operand", true
	case syntax != listing.IR && differ(listing.Literal):
		return "other constants or offsets", false
	case syntax != listing.IR:
		return "other registers or names", false
	case r.head.Operation == "phi" || r.head.Operation == listing.Clause:
		return "other operands", false
	case swapped(base, head):
		return "operands swapped", true
	case differ(listing.Predicate):
		return "another predicate", true
	case r.base.Callee() != r.head.Callee():
		return "another callee", true
	case differ(listing.Operation): // a constant expression for a value, or the reverse
		return "other operands", false
	case len(operands(head)) < len(operands(base)):
		return "fewer operands", true
	case len(operands(head)) > len(operands(base)):
		return "more operands", true
	case differ(listing.Type):
		return "another type", true
	case sameForm && differ(listing.Literal):
		return "another constant", true
	}
	return "other operands", false
}

// withoutQualifiers leaves commas out too, since metadata and alignments bring their own.
func withoutQualifiers(l listing.Line) []listing.Token {
	return slices.DeleteFunc(slices.Clone(l.Tokens), func(t listing.Token) bool { return t.Class == listing.Qualifier || t.Text == "," })
}

func texts(tokens []listing.Token, class listing.Class) (all []string) {
	for _, t := range tokens {
		if t.Class == class {
			all = append(all, t.Text)
		}
	}
	return all
}

// swapped reports whether a value has the same two operands, the other way round.
func swapped(base, head []listing.Token) bool {
	before, after := operands(base), operands(head)
	return len(before) == 3 && before[1] != before[2] && slices.Equal(after, []string{before[0], before[2], before[1]})
}

// operands returns those of a line of IR, after any value that it defines. The length of an array or a vector is none.
func operands(tokens []listing.Token) (all []string) {
	depth := 0
	for _, t := range tokens {
		switch {
		case t.Text == "[" || t.Text == "<":
			depth++
		case t.Text == "]" || t.Text == ">":
			depth--
		case depth == 0 && (t.Class == listing.Local || t.Class == listing.Name || t.Class == listing.Literal):
			all = append(all, t.Text)
		}
	}
	return all
}
