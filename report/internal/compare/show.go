package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Describe names a run and the code that it measured.
func Describe(run store.Run) string {
	words := []string{fmt.Sprint("run ", run.ID)}
	if run.Label != "" {
		words = append(words, text.Clip(run.Label, 60))
	}
	if sha := text.SHA(run.Commit.SHA); sha != "" && run.Dirty {
		words = append(words, sha+" with local changes")
	} else if sha != "" {
		words = append(words, sha+" "+text.Clip(run.Commit.Subject, 72))
	}
	return strings.Join(words, ", ")
}

// Sides says what is compared with what.
func (c *Comparison) Sides() []string {
	side := func(name string, run store.Run, pipeline string) string {
		if pipeline != "" {
			name += "pipeline " + text.Clip(pipeline, 60) + " of "
		}
		return name + Describe(run)
	}
	return []string{side("Base: ", c.Base, c.Options.BasePipeline), side("Head: ", c.Head, c.Options.HeadPipeline)}
}

// Verdict says in a sentence what matters most. Failures come first, and stored times are left out.
func (c *Comparison) Verdict() string {
	var parts []string
	if n := c.Count(NewlyFailing) + c.Count(LostSize); n > 0 {
		parts = append(parts, text.Plural(n, "result")+" newly failing")
	}
	if n := c.emptied(); n > 0 {
		parts = append(parts, text.Plural(n, "module")+" left with no function")
	}
	parts = append(parts, Moves(c.Series))
	if n := c.Count(Fixed) + c.Count(InputChanged) + c.Count(Added) + c.Count(Removed); n > 0 {
		parts = append(parts, text.Count(n)+" set apart")
	}
	return text.Sentence(strings.Join(parts, "; ") + c.WithoutVerdictClause() + c.ProgramClause() + SkippedClause(len(c.Skipped())))
}

func (c *Comparison) emptied() (n int64) {
	for _, s := range c.Series {
		n += int64(len(s.Emptied))
	}
	return n
}

// Moves says how many results of some series got worse, and how many better, and whether data or a cost grew.
func Moves(all []*Series) string { return functionMoves(all) + DataClause(all) + costClause(all) }

func functionMoves(all []*Series) string {
	var compared, regressed, improved, unverified, rewritten, recounted, resized int64
	for _, s := range all {
		compared += s.Compared
		regressed += s.Count(Regressed)
		improved += s.Count(Improved)
		unverified += s.Count(Unverified)
		rewritten += s.Count(Rewritten)
		recounted += s.Recounted
		resized += int64(len(s.Modules))
	}
	results := text.Plural(compared, "comparable result")
	switch {
	case compared == 0:
		return "nothing could be compared"
	case unverified > 0:
		return fmt.Sprintf("%s regressed, %s improved and %s unverified, of %s", text.Count(regressed), text.Count(improved), text.Count(unverified), results)
	case regressed+improved > 0:
		return fmt.Sprintf("%s regressed and %s improved, of %s", text.Count(regressed), text.Count(improved), results)
	case recounted > 0:
		return fmt.Sprintf("no size changed in %s, but other counts did in %s", results, text.Count(recounted))
	case resized > 0:
		return fmt.Sprintf("no function changed size in %s, but the data of %s did", results, text.Plural(resized, "module"))
	case rewritten > 0:
		return fmt.Sprintf("no count or size changed in %s, but the code of %s did", results, text.Count(rewritten))
	}
	return "no count or size changed in " + results
}

// Page returns the whole comparison as a document.
func (c *Comparison) Page() *page.Page {
	p := new(page.Page)
	p.Title(c.Verdict())
	p.Paragraph(c.Sides()...)
	c.AddDetail(p, nil)
	notes := append(c.Notes(), c.TimeNotes("Stored times were not taken in turns, so their change may be noise; the gate judges time.")...)
	p.Paragraph(notes...)
	return p
}

// AddDetail adds the failures, the totals, and the functions behind them.
// The gated metrics are a gate's, which has its own, better figures for those that are noisy.
func (c *Comparison) AddDetail(p *page.Page, gated []metric.Key) {
	p.Table(c.failures())
	p.Table(c.skippedTable())
	for _, t := range c.SlowdownTables() {
		p.Table(t)
	}
	p.Examples(c.Changes.examples())
	p.Table(c.totals(gated))
	p.Table(c.moduleTable())
	p.Table(c.blames())
	p.Table(c.movers("Largest regressions", Regressed))
	p.Table(c.stepsTable())
	for _, s := range c.Series {
		p.Table(s.eventsTable())
	}
	p.Table(c.gainers(gated))
	p.Table(c.lossTable())
	p.Table(c.unverifiedTable())
	p.Table(c.movers("Largest improvements", Improved))
	p.Table(c.inlinedTable())
	p.Table(c.apart("No longer failing", Fixed))
	p.Table(c.apart("Input changed", InputChanged))
	p.Table(c.apart("Added", Added))
	p.Table(c.apart("Removed", Removed))
}

func prose(heading string) page.Column  { return page.Column{Heading: heading} }
func number(heading string) page.Column { return page.Column{Heading: heading, Style: page.Number} }
func name(heading string) page.Column   { return page.Column{Heading: heading, Style: page.Name} }
func symbol(heading string) page.Column { return page.Column{Heading: heading, Style: page.Symbol} }

func (c *Comparison) totals(gated []metric.Key) page.Table {
	t := page.Table{Heading: "Totals over the same inputs", Columns: []page.Column{
		prose("series"), prose("metric"), number("base"), number("head"), number("change"), number("geomean"),
		number("improved"), number("regressed"), number("same"), number("unverified"),
	}}
	for _, s := range c.Series {
		title := s.Name()
		if s.Synthetic {
			title += " (synthetic)"
		}
		for _, total := range s.Shown() {
			counts := []string{text.Count(total.Smaller), text.Count(total.Larger), text.Count(total.Same()), ""}
			if total.Unverified > 0 { // so that the column is left out where there are none
				counts[3] = text.Count(total.Unverified)
			}
			if total.Metric.Noisy && slices.Contains(gated, total.Metric.Key) {
				continue
			}
			if !total.Metric.Exact() {
				clear(counts)
			}
			row := []string{title, total.Label(), total.Spell(total.Base), total.Spell(total.Head), total.Shift(), total.Mean()}
			t.Rows = append(t.Rows, append(row, counts...))
			title = ""
		}
	}
	return t
}

// Percent spells a fraction as a signed percentage, as [text.Change] does.
func Percent(fraction float64) string {
	const scale = 1e12
	if math.IsInf(fraction, 1) {
		return text.Change(0, 1)
	}
	return text.Change(scale, scale+int64(math.Round(min(fraction, 1e6)*scale)))
}

func signed(n int64) string {
	if n == 0 {
		return ""
	}
	return text.Signed(n)
}

// String spells both sides and the step between them, or nothing if both are 0.
func (c Change) String() string {
	if c == (Change{}) {
		return ""
	}
	return fmt.Sprintf("%s → %s (%s)", text.Count(c.Base), text.Count(c.Head), text.Change(c.Base, c.Head))
}

// list returns a table of the functions of some kinds, over all series, the farthest moved first.
func (c *Comparison) list(heading string, columns []page.Column, cells func(*Function) []string, kinds ...Kind) page.Table {
	type entry struct {
		series string
		*Function
	}
	var entries []entry
	for _, kind := range kinds {
		first := len(entries)
		for _, s := range c.Series {
			series := s.Name()
			for _, f := range s.Of(kind) {
				entries = append(entries, entry{series, f})
			}
		}
		slices.SortStableFunc(entries[first:], func(a, b entry) int { return ByMove(a.Function, b.Function) })
	}
	t := page.Table{
		Heading: fmt.Sprintf("%s (%s)", heading, text.Count(int64(len(entries)))), Ranked: true,
		Columns: append([]page.Column{prose("series"), name("module"), symbol("function")}, columns...),
	}
	for _, e := range entries {
		t.Rows = append(t.Rows, append([]string{e.series, e.Module, e.Name}, cells(e.Function)...))
	}
	return t
}

func (c *Comparison) movers(heading string, kind Kind) page.Table {
	t := c.list(heading, []page.Column{number("instructions"), number("code bytes"), prose("net of inlining"), prose("course"), name("pass")},
		func(f *Function) []string {
			return []string{f.Instructions.String(), f.CodeBytes.String(), f.Inlining(), f.Course(), f.Pass}
		}, kind)
	t.Folded = kind == Improved
	return t
}

// gainers lists the functions with more of a runtime operation or of another gated
// count, even those that shrank, and those that differ in nothing but other counts.
func (c *Comparison) gainers(gated []metric.Key) page.Table {
	own := slices.DeleteFunc(c.Keys(), func(key metric.Key) bool { return key.Metric().Group != metric.Own })
	watched := slices.DeleteFunc(slices.Concat(metric.In(metric.Operations), own, gated), func(key metric.Key) bool {
		return key.Metric().Group == metric.Main || !key.Metric().Exact()
	})
	var only Comparison
	for _, s := range c.Series {
		gained := *s
		gained.Functions = slices.DeleteFunc(slices.Clone(s.Functions), func(f *Function) bool {
			if f.Kind == Rewritten {
				return !f.Gained(f.Moved()...)
			}
			return !f.Gained(watched...)
		})
		only.Series = append(only.Series, &gained)
	}
	return only.list("More of other counts", []page.Column{prose("change"), name("pass")},
		func(f *Function) []string { return []string{f.OtherCounts(), f.Pass} }, Regressed, Rewritten, Unverified, Improved)
}

// OtherCounts spells the exact metrics that changed, but for the two sizes.
func (f *Function) OtherCounts() string {
	var parts []string
	for _, key := range f.Moved() {
		if m := key.Metric(); m.Group != metric.Main {
			change, _ := f.Change(key)
			parts = append(parts, fmt.Sprintf("%s %d → %d", text.Clean(m.Label), change.Base, change.Head))
		}
	}
	return strings.Join(parts, ", ")
}

func (c *Comparison) failures() page.Table {
	t := page.Table{
		Heading: fmt.Sprintf("Newly failing (%s)", text.Count(c.Count(NewlyFailing)+c.Count(LostSize))), Ranked: true,
		Columns: []page.Column{prose("series"), name("module"), symbol("function"), prose("status"), name("pass"), name("message")},
	}
	for _, s := range c.Series {
		for _, f := range s.Failures() {
			status, message := f.Words()
			if f.Functions > 1 || f.Unplaced {
				status += " (whole module)"
			}
			t.Rows = append(t.Rows, []string{s.Name(), f.Module, f.Culprit(), status, f.Pass, message})
		}
	}
	return t
}

func (c *Comparison) apart(heading string, kind Kind) page.Table {
	spell := func(r *store.Result) string {
		switch {
		case r == nil:
			return ""
		case r.Status != store.OK:
			return string(r.Status)
		case !has(r, metric.Instructions):
			return string(store.OK)
		}
		return text.Plural(r.Values[metric.Instructions], "instruction")
	}
	t := c.list(heading, []page.Column{number("base"), number("head")},
		func(f *Function) []string { return []string{spell(f.Base), spell(f.Head)} }, kind)
	t.Folded = true
	return t
}
