package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
)

// FirstDiffers returns the pass after which the sides part, or "" if that is not known.
func (f *Function) FirstDiffers() string {
	if f.Account == nil {
		return ""
	}
	return f.Account.FirstDiffers
}

// GapOpens returns the pass after which most of the change in size is there to stay, or "".
func (f *Function) GapOpens() string {
	if f.Account == nil {
		return ""
	}
	return f.Account.GapOpens
}

// Course says what the function's pass does not: where the sides part, and where the gap opens, if those are others.
func (f *Function) Course() string {
	var clauses []string
	if f.Account != nil && f.Account.Callee != "" {
		clauses = append(clauses, "from "+text.Clip(text.Demangle(f.Account.Callee), 40))
	}
	if pass := f.FirstDiffers(); pass != "" && pass != f.Pass {
		clauses = append(clauses, "first differs at "+pass)
	}
	if pass := f.GapOpens(); pass != "" && pass != f.Pass {
		clauses = append(clauses, "gap opens at "+pass)
	}
	return strings.Join(clauses, "; ")
}

// A Step is a row of the counts after each pass, fit for printing.
type Step struct {
	blame.Step
	Gap, Remark string
}

// Steps returns the counts from the last point at which the sides are the same.
func (f *Function) Steps() (steps []Step) {
	if f.Account == nil || len(f.Account.Steps) == 0 {
		return nil
	}
	all := f.Account.Steps
	same := len(all) - 1
	for all[same].Differs {
		same--
	}
	for i, step := range all[same:] {
		var remarks []string
		switch i {
		case 0:
			remarks = append(remarks, "the same so far")
		case 1:
			remarks = append(remarks, "first differs")
		}
		if step.Only != "" {
			remarks = append(remarks, "only in the "+step.Only)
		}
		step.Pass = cmp.Or(step.Pass, "(input)")
		steps = append(steps, Step{step, signed(step.Head - step.Base), strings.Join(remarks, "; ")})
	}
	return steps
}

// stepsTable follows the function that grew most, among those that have counts.
func (c *Comparison) stepsTable() page.Table {
	var worst *Function
	var series *Series
	for _, s := range c.Series {
		at := slices.IndexFunc(s.Functions, func(f *Function) bool { return f.Instructions.Delta() > 0 && len(f.Steps()) > 0 })
		if at >= 0 && (worst == nil || ByMove(s.Functions[at], worst) < 0) {
			worst, series = s.Functions[at], s
		}
	}
	if worst == nil {
		return page.Table{}
	}
	t := page.Table{
		Heading: fmt.Sprintf("Instructions after each pass that moved the gap: %s in %s", text.Clip(text.Demangle(worst.Name), 80), series.Name()),
		Columns: []page.Column{name("after"), number("base"), number("head"), number("gap"), prose("remark")}, Folded: true,
	}
	steps := worst.Steps()
	for i, step := range steps {
		if i <= 1 || step.Gap != steps[i-1].Gap {
			t.Rows = append(t.Rows, []string{step.Pass, text.Count(step.Base), text.Count(step.Head), step.Gap, step.Remark})
		}
	}
	const mostRows = 40 // a function with many loops has a run for each
	if more := len(t.Rows) - mostRows; more > 0 {
		t.Rows = slices.Replace(t.Rows, mostRows-2, len(t.Rows)-1, []string{fmt.Sprintf("(%d more)", more+1), "", "", "", ""})
	}
	return t
}
