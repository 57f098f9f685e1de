package compare

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Inconclusive reports whether the checker tried the head's output and reached no verdict.
// Wrong code is often smaller, so nothing that such a function saves is an improvement.
func (f *Function) Inconclusive() bool {
	return f.Head != nil && f.Head.Status == store.OK && f.Head.Check.Verdict == store.Inconclusive
}

// surveyVerdict notes a function that has no verdict in the head, whatever its kind.
func (s *Series) surveyVerdict(f *Function) {
	if f.Base == nil || !f.Inconclusive() {
		return
	}
	if f.Base.OutputHash != f.Head.OutputHash {
		s.WithoutVerdict++
	}
	if f.Base.Check.Verdict == store.Same {
		s.LostVerdicts++
		s.Lost = append(s.Lost, f)
	}
}

// WithoutVerdict returns how many results have another output in the head, and no verdict on it.
func (c *Comparison) WithoutVerdict() (n int64) {
	for _, s := range c.Series {
		n += s.WithoutVerdict
	}
	return n
}

// LostVerdicts returns how many results behaved the same in the base, and have no verdict in the head.
func (c *Comparison) LostVerdicts() (n int64) {
	for _, s := range c.Series {
		n += s.LostVerdicts
	}
	return n
}

// WithoutVerdictWords spells a count of changed functions that have no verdict.
func WithoutVerdictWords(n int64) string {
	return text.Plural(n, "changed function") + " without a verdict"
}

// WithoutVerdictClause returns what a headline says of changed functions that have no verdict, or "" if there are none.
func (c *Comparison) WithoutVerdictClause() string {
	n := c.WithoutVerdict()
	if n == 0 {
		return ""
	}
	return "; " + WithoutVerdictWords(n)
}

// Losses returns the functions of all series that lost their verdict, the farthest moved first.
func (c *Comparison) Losses() (losses []Mover) {
	for _, s := range c.Series {
		for _, f := range s.Lost {
			losses = append(losses, Mover{f, s})
		}
	}
	slices.SortStableFunc(losses, func(a, b Mover) int { return ByMove(a.Function, b.Function) })
	return losses
}

func (c *Comparison) lossTable() page.Table {
	t := page.Table{
		Heading: fmt.Sprintf("Lost their verdict (%s)", text.Count(c.LostVerdicts())), Ranked: true,
		Columns: []page.Column{prose("series"), name("module"), symbol("function"), name("reason")},
	}
	for _, l := range c.Losses() {
		t.Rows = append(t.Rows, []string{l.Series.Name(), l.Module, l.Name, l.Head.VerdictReason()})
	}
	return t
}

func (c *Comparison) unverifiedTable() page.Table {
	columns := []page.Column{number("instructions"), number("code bytes"), name("reason")}
	cells := func(f *Function) []string {
		return []string{f.Instructions.String(), f.CodeBytes.String(), f.Head.VerdictReason()}
	}
	return c.list("Unverified: smaller, but without a verdict", columns, cells, Unverified)
}
