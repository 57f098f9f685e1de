package overview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
)

// Describe names a run and the code that it measured.
func Describe(run *history.Run) string {
	where := "outside git"
	if run.Commit.SHA != "" {
		where = text.SHA(run.Commit.SHA)
		if run.Dirty {
			where += ", dirty"
		}
	}
	if run.Label != "" {
		where = text.Clip(run.Label, 60) + ", " + where
	}
	return fmt.Sprintf("run %d (%s)", run.ID, where)
}

// Verdict says in a sentence what matters most about the run. Failures come
// first, and times are left out, since those of separate runs prove nothing.
func (o *Overview) Verdict() string {
	if n := int64(len(o.Run.Skipped)); n > 0 {
		return o.verdictOnResults() + " " + text.Plural(n, "unreadable file") + " skipped."
	}
	return o.verdictOnResults()
}

// Unchecked says in a sentence whose behaviour nothing checks, or returns "".
func (o *Overview) Unchecked() string {
	if clause := compare.Unchecked(&o.Run.Run); clause != "" {
		return text.Sentence(clause)
	}
	return ""
}

func (o *Overview) verdictOnResults() string {
	var results, failed, compared, lostSize, emptied int64
	var changes []*compare.Series
	for _, w := range o.Workloads {
		for _, r := range w.Rows {
			results += r.Functions
			failed += r.Failed
			if r.Change != nil {
				changes = append(changes, r.Change)
				compared += r.Change.Compared
				lostSize += r.Change.Count(compare.LostSize)
				emptied += int64(len(r.Change.Emptied))
			}
		}
	}
	switch {
	case failed > 0:
		return fmt.Sprintf("%s of %s failed.", text.Count(failed), text.Plural(results, "result"))
	case emptied > 0:
		return fmt.Sprintf("No failures, but the output of %s has no function any more; %s.", text.Plural(emptied, "module"), compare.Moves(changes))
	case compared == 0:
		return fmt.Sprintf("No failures in %s, and nothing earlier to compare with.", text.Plural(results, "result"))
	case lostSize > 0:
		return fmt.Sprintf("No failures, but %s no longer got a size; %s.", text.Count(lostSize), compare.Moves(changes))
	}
	return "No failures; " + compare.Moves(changes) + "."
}

// Notes returns what is to be said about the workload's rows. What holds for
// several pipelines is said once.
func (w Workload) Notes() []string {
	var notes []string
	pipelines := map[string][]string{}
	for _, row := range w.Rows {
		for _, note := range slices.Concat(row.changeNotes(), row.ownNotes()) {
			if pipelines[note] == nil {
				notes = append(notes, note)
			}
			pipelines[note] = append(pipelines[note], text.Clean(row.Pipeline))
		}
	}
	for i, note := range notes {
		notes[i] = strings.Join(pipelines[note], ", ") + ": " + note + "."
	}
	return notes
}

func (r Row) changeNotes() []string {
	if r.Base == nil {
		return nil
	}
	c := r.Change
	if c == nil {
		return []string{"there is no change against " + Describe(r.Base) + " to show, since `optbench prune` dropped the results of single functions"}
	}
	notes := []string{fmt.Sprintf("change is against %s, over the %s with the same input and no failure in either",
		Describe(r.Base), text.Plural(c.Compared, "function"))}
	if c.Compared == 0 {
		notes[0] = "no function has the same input as in " + Describe(r.Base) + " and is ok in both"
	}
	if clause := c.BeyondNoise(); clause != "" {
		notes = append(notes, clause)
	} else if c.Totals[metric.CompileTime].Items > 0 {
		notes = append(notes, "the times are from separate runs, so their change may be noise")
	}
	return appendCounts(append(notes, c.Caveats()...),
		count{c.Count(compare.Regressed), "regressed"}, count{c.Count(compare.Improved), "improved"},
		count{c.Count(compare.Unverified), "unverified"}, count{c.WithoutVerdict, "changed without a verdict"},
		count{c.Count(compare.NewlyFailing), "newly failing"}, count{c.Count(compare.LostSize), "no longer sized"},
		count{c.Count(compare.InputChanged), "with a changed input"})
}

func (r Row) showsIncomplete(key metric.Key) bool {
	group := key.Metric().Group
	return r.Incomplete(key) && (group == metric.Main || group == metric.Own)
}

func (r Row) ownNotes() (notes []string) {
	if slices.ContainsFunc(metric.SortedKeys(r.Totals), r.showsIncomplete) {
		notes = append(notes, "a total with "+incompleteMark+" is incomplete")
	}
	notes = appendCounts(notes, count{r.Failed, "failed and left out of the totals"}, count{r.Removed, "removed by the optimiser"})
	if len(r.Reasons) > 0 {
		notes = append(notes, fmt.Sprintf("no size for %s: %s", text.Plural(r.Unsized(), "function"), r.reasons()))
	}
	if r.Totals[metric.CompileTime].Modules > 0 {
		notes = append(notes, "the time is the CPU time of a program over whole modules")
	}
	if r.SampleShare > 0 {
		notes = append(notes, "valgrind counted the compile instructions of "+text.Sample(r.SampleShare)+" of the workload")
	}
	if operations := r.operations(); operations != "" {
		notes = append(notes, operations)
	}
	if own := r.ownTotals(); own != "" {
		notes = append(notes, own)
	}
	if r.Checked+r.Inconclusive > 0 {
		notes = append(notes, r.checkNote())
	}
	return notes
}

// operations lists the runtime operations, if this is managed code.
func (r Row) operations() string {
	var parts []string
	managed := false
	for _, key := range metric.In(metric.Operations) {
		if n := r.Totals[key].Value; n != 0 {
			parts = append(parts, key.Metric().Label+" "+text.Count(n))
			managed = managed || key != metric.IndirectCalls // plain code has those too
		}
	}
	if !managed {
		return ""
	}
	return strings.Join(parts, ", ")
}

// ownTotals lists the first few of the compiler's own metrics.
func (r Row) ownTotals() string {
	const shown = 8
	var parts []string
	for _, key := range metric.SortedKeys(r.Totals) {
		if m := key.Metric(); m.Group == metric.Own {
			figure := r.Figure(m)
			parts = append(parts, strings.TrimSpace(text.Clean(m.Label)+" "+figure.Value+" "+figure.Change))
		}
	}
	if len(parts) > shown {
		parts = append(parts[:shown], fmt.Sprintf("and %d more", len(parts)-shown))
	}
	return strings.Join(parts, ", ")
}

func (r Row) checkNote() string {
	note := fmt.Sprintf("%s checked and behaved the same, %s inconclusive, %s of blocks reached",
		text.Plural(r.Checked, "function"), text.Count(r.Inconclusive), text.Share(r.BlocksReached, r.BlocksChecked))
	if r.ExecutedBefore > 0 {
		executed := r.Totals[metric.Executed].Value
		note += fmt.Sprintf("; %s instructions executed, %s of the input's", text.Count(executed), text.Share(executed, r.ExecutedBefore))
	}
	return note
}

func (r Row) reasons() string {
	const shown = 3
	var parts []string
	rest := r.Unsized()
	for _, reason := range r.Reasons[:min(len(r.Reasons), shown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", text.Clip(reason.Text, 100), text.Count(reason.Functions)))
		rest -= reason.Functions
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("other reasons (%s)", text.Count(rest)))
	}
	return strings.Join(parts, "; ")
}

// A count is a number of functions, and what is true of them.
type count struct {
	functions int64
	what      string
}

// appendCounts adds one note for all the counts that are not zero.
func appendCounts(notes []string, counts ...count) []string {
	var parts []string
	for _, c := range counts {
		if c.functions > 0 {
			parts = append(parts, text.Plural(c.functions, "function")+" "+c.what)
		}
	}
	if len(parts) == 0 {
		return notes
	}
	return append(notes, strings.Join(parts, ", "))
}
