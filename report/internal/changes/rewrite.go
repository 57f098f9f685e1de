package changes

import (
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/listing"
)

// mostOperations is how many different operations a title names. A rewrite with more seldom comes twice.
const mostOperations = 5

// rewriteOf names a group by the operations of which it leaves fewer, and more. How many does not
// matter, so a rewrite that fires twice in a chain is of the same kind as one that fires once.
func rewriteOf(group []*row) edit {
	gains, touched := map[string]int{}, 0
	for _, r := range group {
		switch {
		case r.came():
			gains[r.head.Operation]++
			touched++
		case r.went():
			gains[r.base.Operation]--
			touched++
		}
	}
	if len(gains) > 1 {
		touched -= max(gains[listing.Clause], -gains[listing.Clause])
		delete(gains, listing.Clause) // it goes with its instruction
	}
	var fewer, more []string
	net := 0
	for _, operation := range slices.Sorted(maps.Keys(gains)) {
		gain := gains[operation]
		net += max(gain, -gain)
		if gain < 0 {
			fewer = append(fewer, operation)
		} else if gain > 0 {
			more = append(more, operation)
		}
	}
	e := editOf("", group)
	definesValues := slices.ContainsFunc(group, func(r *row) bool { return r.line().Defines > 0 })
	if definesValues && !slices.ContainsFunc(group, (*row).altered) {
		e.clutter = 1 // it does not show what became of the uses
	}
	churn := touched - net // lines that went and came again with other operands, of which the title says nothing
	if len(fewer)+len(more) > mostOperations || churn > net+2*mostOperations {
		e.detail, e.mixed = largeRewrite(group, e.instructions)
		return e
	}
	switch {
	case len(fewer) > 0 && len(more) > 0:
		e.detail = strings.Join(fewer, ", ") + " → " + strings.Join(more, ", ")
	case len(fewer) > 0:
		e.detail = "removes " + strings.Join(fewer, ", ") + alteredUsers(group)
	case len(more) > 0:
		e.detail = "adds " + strings.Join(more, ", ") + alteredUsers(group)
	default:
		e.detail = "the same operations, combined another way"
	}
	return e
}

// alteredUsers names the lines of a group that do more than take another value. That tells
// a mask that was folded into its comparison from one that was needless, whatever used it.
func alteredUsers(group []*row) string {
	users := map[string]bool{}
	for _, r := range group {
		if !r.altered() {
			continue
		}
		if _, telling := operandChange(r, listing.IR); telling {
			users[r.head.Operation] = true
		}
	}
	if len(users) == 0 {
		return ""
	}
	return "; alters " + strings.Join(slices.Sorted(maps.Keys(users)), ", ")
}

// A side is what the lines of a group that only one side has are like.
type side struct {
	callees map[string]bool
	vectors bool
}

func (s *side) add(l listing.Line) {
	if callee := l.Callee(); callee != "" {
		s.callees[callee] = true
	}
	for i, t := range l.Tokens {
		if t.Text == "<" && i+2 < len(l.Tokens) && l.Tokens[i+2].Text == "x" {
			s.vectors = true
		}
	}
}

// callsMore reports whether s calls a function that other does not.
func (s *side) callsMore(other side) bool {
	for callee := range s.callees {
		if !other.callees[callee] {
			return true
		}
	}
	return false
}

// largeRewrite names what is too large to go by its operations.
func largeRewrite(group []*row, gain int64) (detail string, mixed bool) {
	base, head := side{callees: map[string]bool{}}, side{callees: map[string]bool{}}
	for _, r := range group {
		if r.came() {
			head.add(r.head)
		} else if r.went() {
			base.add(r.base)
		}
	}
	switch {
	case gain > 0 && base.callsMore(head):
		return "code takes the place of a call", false
	case gain < 0 && head.callsMore(base):
		return "a call takes the place of code", false
	case head.vectors && !base.vectors:
		return "vector code is added", false
	case base.vectors && !head.vectors:
		return "vector code is removed", false
	case gain > 0:
		return "larger rewrites that add instructions", true
	case gain < 0:
		return "larger rewrites that remove instructions", true
	}
	return "larger rewrites of equal size", true
}
