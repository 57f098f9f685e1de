package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
)

// Headline says in a sentence how the gate ended, and why.
func (v *Verdict) Headline() string {
	checks := v.Checks()
	switch v.Status() {
	case Fail:
		failed := withStatus(checks, Fail)
		if len(failed) == 1 {
			return "The gate fails: " + failed[0].sentence() + "."
		}
		return fmt.Sprintf("The gate fails: %s; and %s.", failed[0].sentence(), text.Plural(int64(len(failed)-1), "more finding"))
	case Unjudged:
		return "The gate cannot judge: nothing that it gates could be compared."
	}
	sentence := "The gate passes on " + text.Plural(v.sides[0].Compared(), "comparable result")
	for _, remark := range []struct {
		status Status
		words  string
	}{{Accepted, "accepted"}, {Unjudged, "not judged"}} {
		if n := len(withStatus(checks, remark.status)); n > 0 {
			sentence += fmt.Sprintf("; %s %s", text.Plural(int64(n), "check"), remark.words)
		}
	}
	sentence += compare.SkippedClause(len(v.sides[0].Skipped()))
	open := withStatus(checks, Undecided)
	if len(open) == 0 {
		return sentence + "."
	}
	c := slices.MaxFunc(open, func(a, b Check) int { return cmp.Compare(a.Time.High, b.Time.High) })
	sentence += fmt.Sprintf(", but %s in %s is too close to call: it changed by %s, and the limit is %s", c.what(), c.series(), c.Time, percent(c.Limit))
	if len(open) > 1 {
		sentence += "; and " + text.Plural(int64(len(open)-1), "more check") + " like it"
	}
	return sentence + "."
}

// String spells the ends of the interval.
func (i *Interval) String() string { return fmt.Sprintf("%+.2f%% to %+.2f%%", i.Low, i.High) }

func (s Status) words() string {
	if s == Undecided {
		return "too close to call"
	}
	return string(s)
}

func (c Check) series() string { return text.Clip(c.Workload, 60) + " / " + text.Clip(c.Pipeline, 60) }

func (c Check) what() string {
	what := strings.ReplaceAll(string(c.Metric), "_", " ")
	if c.Pinned != "" {
		what += " since " + text.Clip(c.Pinned, 40)
	}
	return what
}

func (c Check) sentence() string {
	subject := c.what()
	if c.Function != "" {
		subject = text.Clip(c.Function, 100)
	}
	sentence := fmt.Sprintf("%s in %s changed by %s, over the limit of %s", subject, c.series(), c.change(), percent(c.Limit))
	if c.Metric == Failure {
		sentence = fmt.Sprintf("%s in %s newly fails", text.Clip(cmp.Or(c.Function, c.Module), 100), c.series())
	}
	if c.Pass != "" {
		sentence += " (pass " + text.Clip(c.Pass, 60) + ")"
	}
	return sentence
}

func (c Check) change() string {
	if c.Time != nil {
		return fmt.Sprintf("%+.2f%%", c.Time.Change)
	}
	return text.Change(c.Base, c.Head)
}

func percent(p float64) string { return strconv.FormatFloat(math.Round(p*1e6)/1e6, 'f', -1, 64) + "%" }

// Page returns the verdict as a document.
func (v *Verdict) Page() *page.Page {
	p, checks, base := new(page.Page), v.Checks(), v.sides[0]
	p.Title(v.Headline())
	sides := base.Sides()
	for _, s := range v.sides[1:] {
		sides = append(sides, "Drift since: "+compare.Describe(s.Run))
	}
	p.Paragraph(sides...)
	failed := withStatus(checks, Fail)
	p.Table(checkTable("Findings", failed))
	p.Table(checkTable("Accepted", withStatus(checks, Accepted)))
	p.Table(checkTable("Not judged", withStatus(checks, Unjudged)))
	timed := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Time == nil })
	p.Table(timeTable(timed))
	if len(timed) > 0 {
		p.Paragraph(fmt.Sprintf("The intervals hold together with %.0f%% confidence. Time fails when a whole interval is over the limit, "+
			"as it would %.0f times in 100 for the smallest visible slowdown.", 100*confidence, 100*power))
	}
	p.Table(driftTable(checks))
	_, gated := base.Limits[CompileTime]
	base.AddDetail(p, !gated)
	p.Paragraph(v.notes()...)
	if entries := v.entries(failed); entries != "" && v.AcceptedFile != "" {
		p.Paragraph("If this is intended, add to " + v.AcceptedFile + ", with the reason:")
		p.Listing("yaml", entries)
	}
	return p
}

func (v *Verdict) notes() []string {
	base := v.sides[0]
	notes := slices.Concat(v.Notes, base.Notes())
	if len(base.Limits) == 0 {
		notes = append(notes, "The config sets no limit under `gate`, so only new failures are gated.")
	}
	if _, gated := base.Limits[CompileTime]; !gated {
		notes = append(notes, "Compile time is not gated, and was not taken in turns, so its change may be noise.")
	}
	if len(withStatus(v.Checks(), Undecided)) > 0 {
		notes = append(notes, "Too close to call means that the time may be over its limit, and may not; that does not fail the gate. "+
			"Raise gate.time_budget and gate.rounds, or use a quieter machine, to narrow the interval.")
	}
	return notes
}

func checkTable(heading string, checks []Check) page.Table {
	t := page.Table{Heading: fmt.Sprintf("%s (%s)", heading, text.Count(int64(len(checks)))), Ranked: true, Columns: []page.Column{
		{Heading: "series"}, {Heading: "metric"}, {Heading: "module", Style: page.Name}, {Heading: "function", Style: page.Name},
		{Heading: "change", Style: page.Number}, {Heading: "limit", Style: page.Number}, {Heading: "pass", Style: page.Name}, {Heading: "remark"},
	}}
	// The few totals come before the many functions, so that they are never cut off.
	slices.SortStableFunc(checks, func(a, b Check) int { return cmp.Compare(min(len(a.Module), 1), min(len(b.Module), 1)) })
	for _, c := range checks {
		change, limit := c.String(), percent(c.Limit)
		if c.Time != nil {
			change = c.change()
		} else if c.Metric == Failure {
			limit = ""
		}
		t.Rows = append(t.Rows, []string{c.series(), c.what(), c.Module, c.Function, change, limit, c.Pass, c.Remark})
	}
	return t
}

func numbers(headings ...string) (columns []page.Column) {
	for _, heading := range headings {
		columns = append(columns, page.Column{Heading: heading, Style: page.Number})
	}
	return columns
}

func timeTable(checks []Check) page.Table {
	t := page.Table{Heading: "Compile time, taken in turns", Columns: slices.Concat(
		[]page.Column{{Heading: "series"}, {Heading: "since"}},
		numbers("base", "head", "change", "interval", "limit", "smallest visible", "rounds", "of the corpus"),
		[]page.Column{{Heading: "result"}},
	)}
	for _, c := range checks {
		t.Rows = append(t.Rows, []string{
			c.series(), c.Pinned, text.Duration(c.Base), text.Duration(c.Head), c.change(), c.Time.String(),
			percent(c.Limit), fmt.Sprintf("%.1f%%", c.Time.Visible), strconv.Itoa(c.Time.Rounds), fmt.Sprintf("%.0f%%", 100*c.Time.Share), c.Status.words(),
		})
	}
	return t
}

func driftTable(checks []Check) page.Table {
	t := page.Table{Heading: "Drift", Columns: append([]page.Column{{Heading: "series"}, {Heading: "metric"}}, numbers("change", "budget")...)}
	for _, c := range checks {
		if c.Pinned != "" && c.Metric != CompileTime && c.Status != Unjudged {
			t.Rows = append(t.Rows, []string{c.series(), c.what(), c.String(), percent(c.Limit)})
		}
	}
	return t
}
