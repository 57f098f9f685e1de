package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Headline says in a sentence how the gate ended, and why.
func (v *Verdict) Headline() string {
	checks := v.Checks()
	withoutVerdict := v.sides[0].WithoutVerdictClause()
	switch v.Status() {
	case Fail:
		failed := withStatus(checks, Fail)
		if len(failed) == 1 {
			return "The gate fails: " + failed[0].sentence() + withoutVerdict + "."
		}
		return fmt.Sprintf("The gate fails: %s; and %s%s.", failed[0].sentence(), text.Plural(int64(len(failed)-1), "more finding"), withoutVerdict)
	case Unjudged:
		return "The gate cannot judge: " + v.obstacle(checks) + withoutVerdict + "."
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
	sentence += compare.DataClause(v.sides[0].Series) + withoutVerdict + v.sides[0].ProgramClause() + compare.SkippedClause(len(v.sides[0].Skipped()))
	for _, caveat := range append(v.removedClause(), v.Caveats...) {
		sentence += "; " + caveat
	}
	open := withStatus(checks, Undecided)
	if len(open) == 0 {
		return sentence + "."
	}
	c := slices.MaxFunc(open, func(a, b Check) int { return cmp.Compare(a.Interval.High, b.Interval.High) })
	sentence += fmt.Sprintf(", but %s in %s is too close to call: it changed by %s, and the limit is %s", c.what(), c.series(), c.Interval, percent(c.Limit))
	if len(open) > 1 {
		sentence += "; and " + text.Plural(int64(len(open)-1), "more check") + " like it"
	}
	return sentence + "."
}

func (v *Verdict) removedClause() []string {
	if len(v.Removed) == 0 {
		return nil
	}
	clause := fmt.Sprintf("the change removes the %s %s", v.Removed[0].Kind, text.Clip(v.Removed[0].Name, 100))
	if more := int64(len(v.Removed) - 1); more > 0 {
		clause += " and " + text.Count(more) + " more"
	}
	return []string{clause}
}

func (v *Verdict) removedTable() page.Table {
	t := page.Table{
		Heading: fmt.Sprintf("No longer measured after this change (%s)", text.Count(int64(len(v.Removed)))), Ranked: true,
		Columns: []page.Column{{Heading: "kind"}, {Heading: "name", Style: page.Name}, {Heading: "workload"}},
	}
	for _, r := range v.Removed {
		t.Rows = append(t.Rows, []string{r.Kind, r.Name, r.Workload})
	}
	return t
}

// String spells the ends of the interval.
func (i *Interval) String() string { return fmt.Sprintf("%+.1f%% to %+.1f%%", i.Low, i.High) }

func (s Status) words() string {
	if s == Undecided {
		return "too close to call"
	}
	return string(s)
}

func (c Check) series() string { return text.Clip(c.Workload, 60) + " / " + text.Clip(c.Pipeline, 60) }

func (c Check) what() string {
	what := string(c.Subject)
	if c.Subject == Subject(c.Metric) {
		what = c.Metric.Metric().Label
	} else if c.Subject == Function && c.Metric != metric.Instructions {
		what += " " + c.Metric.Metric().Label
	}
	if c.Pinned != "" {
		what += " since " + text.Clip(c.Pinned, 40)
	}
	return what
}

func (c Check) sentence() string {
	subject := c.what()
	if c.Function != "" {
		subject = text.Name(c.Function, 100)
	}
	if c.Subject == Function && c.Metric != metric.Instructions {
		subject = c.Metric.Metric().Label + " of " + subject
	}
	sentence := fmt.Sprintf("%s in %s changed by %s, over the limit of %s", subject, c.series(), c.change(), percent(c.Limit))
	switch {
	case c.Subject != Failure && c.Interval == nil && c.Base == 0:
		sentence = fmt.Sprintf("%s in %s rose from 0 to %s, over the limit of %s", subject, c.series(), text.Count(c.Head), percent(c.Limit))
	case c.Subject == Failure && c.Module == store.Program:
		_, message, _ := strings.Cut(c.Remark, ": ")
		sentence = fmt.Sprintf("in %s, %s", c.series(), text.Clip(message, 400))
	case c.Subject == Failure:
		sentence = fmt.Sprintf("%s in %s newly fails", text.Name(cmp.Or(c.Function, c.Module), 100), c.series())
	case c.counted != nil:
		sentence = fmt.Sprintf("%s in %s is too close to call, and the instructions changed by %s, over the limit of %s",
			subject, c.series(), text.Change(c.counted.Base, c.counted.Head), percent(c.Limit))
	}
	sentence += c.cause
	if c.gainDecides {
		sentence += ", once the gains of unverified functions are left out"
	}
	if c.Pass != "" {
		sentence += " (pass " + text.Clip(c.Pass, 60) + ")"
	}
	return sentence
}

func (c Check) change() string {
	if c.Interval != nil {
		return fmt.Sprintf("%+.1f%%", c.Interval.Change)
	}
	return text.Change(c.Base, c.Head)
}

func percent(p float64) string {
	if math.IsInf(p, 1) {
		return "none"
	}
	return strconv.FormatFloat(math.Round(p*1e6)/1e6, 'f', -1, 64) + "%"
}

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
	p.Table(v.removedTable())
	timed := slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Interval == nil })
	for _, m := range metric.All() {
		p.Table(turnsTable(m, timed))
	}
	if len(timed) > 0 {
		p.Paragraph(fmt.Sprintf("The intervals hold together with %.0f%% confidence. A check fails when a whole interval is over the limit, "+
			"as it would %.0f times in 100 for the smallest visible growth.", 100*confidence, 100*power))
	}
	p.Table(driftTable(checks))
	var gated []metric.Key
	for _, l := range base.Limits {
		gated = append(gated, l.Metric)
	}
	base.AddDetail(p, gated)
	p.Paragraph(v.notes()...)
	v.addReduction(p)
	if offered := entries(failed); offered != "" && v.AcceptedFile != "" {
		p.Paragraph("If this is intended, add to " + v.AcceptedFile + ", with the reason:")
		p.Listing("yaml", offered)
	}
	return p
}

func (v *Verdict) notes() []string {
	base := v.sides[0]
	notes := slices.Concat(v.Notes, base.Notes())
	for _, obstacle := range v.Obstacles {
		if !strings.Contains(v.Headline(), obstacle) {
			notes = append(notes, text.Sentence(obstacle))
		}
	}
	if !slices.ContainsFunc(base.Limits, func(l Limit) bool { return !l.None }) {
		notes = append(notes, "The config sets no limit under `gate`, so only new failures are gated.")
	}
	if !slices.Contains(base.Noisy(), metric.CompileTime) {
		notes = append(notes, base.TimeNotes("Compile time is not gated, and was not taken in turns, so its change may be noise.")...)
	}
	for _, series := range base.Series {
		if series.SameProgram() {
			notes = append(notes, "The program of "+series.Name()+" has not changed.")
		}
	}
	if len(withStatus(v.Checks(), Undecided)) > 0 {
		notes = append(notes, "Too close to call means that it may be over its limit, and may not; that passes if a slowdown of 20% is ruled out. "+
			"Raise gate.time_budget and gate.rounds, or use a quieter machine, to narrow the interval.")
	}
	return notes
}

func checkTable(heading string, checks []Check) page.Table {
	t := page.Table{Heading: fmt.Sprintf("%s (%s)", heading, text.Count(int64(len(checks)))), Ranked: true, Columns: []page.Column{
		{Heading: "series"}, {Heading: "metric"}, {Heading: "module", Style: page.Name}, {Heading: "function", Style: page.Symbol},
		{Heading: "change", Style: page.Number}, {Heading: "limit", Style: page.Number}, {Heading: "pass", Style: page.Name}, {Heading: "remark"},
	}}
	// The few totals come before the many functions, so that they are never cut off.
	slices.SortStableFunc(checks, func(a, b Check) int { return cmp.Compare(min(len(a.Module), 1), min(len(b.Module), 1)) })
	for _, c := range checks {
		change, limit := c.String(), percent(c.Limit)
		if c.Interval != nil {
			change = c.change()
		} else if c.Subject == Failure {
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

func turnsTable(m metric.Metric, checks []Check) page.Table {
	t := page.Table{Heading: text.Capital(m.Label) + ", taken in turns", Columns: slices.Concat(
		[]page.Column{{Heading: "series"}, {Heading: "since"}},
		numbers("base", "head", "change", "interval", "limit", "smallest visible", "rounds", "of the corpus"),
		[]page.Column{{Heading: "result"}},
	)}
	for _, c := range checks {
		if c.Metric != m.Key {
			continue
		}
		result := c.Status.words()
		if c.counted != nil {
			result += ", by instructions: " + text.Change(c.counted.Base, c.counted.Head)
		}
		t.Rows = append(t.Rows, []string{
			c.series(), c.Pinned, text.Value(m, c.Base), text.Value(m, c.Head), c.change(), c.Interval.String(),
			percent(c.Limit), fmt.Sprintf("%.1f%%", c.Interval.Visible), strconv.Itoa(c.Interval.Rounds), fmt.Sprintf("%.0f%%", 100*c.Interval.Share), result,
		})
	}
	return t
}

func driftTable(checks []Check) page.Table {
	t := page.Table{Heading: "Drift", Columns: append([]page.Column{{Heading: "series"}, {Heading: "metric"}}, numbers("change", "budget")...)}
	for _, c := range checks {
		if c.Pinned != "" && c.Interval == nil && c.Status != Unjudged {
			t.Rows = append(t.Rows, []string{c.series(), c.what(), c.String(), percent(c.Limit)})
		}
	}
	return t
}
