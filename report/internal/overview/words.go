package overview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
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

func (o *Overview) verdictOnResults() string {
	var results, failed, compared, larger, smaller, lostSize int64
	var bytesGrew, bytesShrank bool
	for _, w := range o.Workloads {
		for _, r := range w.Rows {
			results, failed, compared = results+r.Functions, failed+r.Failed, compared+r.Pairing.Functions
			larger, smaller, lostSize = larger+r.Pairing.Larger, smaller+r.Pairing.Smaller, lostSize+r.Pairing.LostSize
			trend := r.Figures()[history.CodeBytes].Trend
			bytesGrew, bytesShrank = bytesGrew || trend == "worse", bytesShrank || trend == "better"
		}
	}
	if failed > 0 {
		return fmt.Sprintf("%s of %s failed.", text.Count(failed), text.Plural(results, "result"))
	}
	if compared == 0 {
		return fmt.Sprintf("No failures in %s, and nothing earlier to compare with.", text.Plural(results, "result"))
	}
	verdict := "No failures, and no instruction count changed in " + text.Plural(compared, "comparable result")
	if larger+smaller > 0 {
		verdict = fmt.Sprintf("%s, with no failures: of %s, %s grew and %s shrank in instructions",
			direction(larger > 0 || bytesGrew || lostSize > 0, smaller > 0 || bytesShrank), text.Plural(compared, "comparable result"), text.Count(larger), text.Count(smaller))
	}
	switch {
	case bytesGrew && bytesShrank:
		verdict += "; code bytes moved both ways"
	case bytesGrew:
		verdict += "; code bytes rose"
	case bytesShrank:
		verdict += "; code bytes fell"
	}
	if lostSize > 0 {
		verdict += "; " + text.Count(lostSize) + " no longer got a size"
	}
	return verdict + "."
}

func direction(worse, better bool) string {
	switch {
	case worse && better:
		return "Mixed"
	case worse:
		return "Worse"
	}
	return "Better"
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
	if r.Base.Pruned || r.Pruned {
		return []string{"there is no change against " + Describe(r.Base) + " to show, since `optbench prune` dropped the results of single functions"}
	}
	p := r.Pairing
	notes := []string{fmt.Sprintf("change is against %s, over the %s with the same input and ok in both",
		Describe(r.Base), text.Plural(p.Functions, "function"))}
	if p.Functions == 0 {
		notes[0] = "no function has the same input as in " + Describe(r.Base) + " and is ok in both"
	}
	if !r.sizesCompare() {
		notes = append(notes, "code bytes are not compared, since the code generator changed")
	}
	if !r.timesCompare() {
		notes = append(notes, "times are not compared, since the machine or the number of jobs changed")
	} else if p.CompileNS.Items > 0 {
		notes = append(notes, "the times are from separate runs, so their change may be noise")
	}
	if history.UntrackedChange(r.Base, r.Run, r.Pipeline) {
		notes = append(notes, "the config changed, and git does not track it")
	}
	if r.Base.Toolchain != r.Run.Toolchain {
		notes = append(notes, fmt.Sprintf("the toolchain changed from %s to %s", text.Clip(r.Base.Toolchain, 60), text.Clip(r.Run.Toolchain, 60)))
	}
	return appendCounts(notes,
		count{p.Larger, "with more instructions"}, count{p.Smaller, "with fewer instructions"},
		count{p.NewlyFailing, "newly failing"}, count{p.LostSize, "no longer sized"}, count{p.InputChanged, "with a changed input"})
}

func (r Row) ownNotes() []string {
	notes := appendCounts(nil, count{r.Failed, "failed and left out of the totals"}, count{r.Removed, "removed by the optimiser"})
	if len(r.Reasons) > 0 {
		notes = append(notes, fmt.Sprintf("no size for %s: %s", text.Plural(r.Unsized, "function"), r.reasons()))
	}
	if r.PeakBytes.Valid {
		notes = append(notes, fmt.Sprintf("the time is the command's CPU time over whole modules, and its peak memory is %s MiB", text.Count(r.PeakBytes.Int64>>20)))
	}
	if r.Guards+r.HeapAllocations+r.Retains+r.Releases > 0 { // plain code has indirect calls too
		notes = append(notes, ManagedCounts(r.Counts, text.Count))
	}
	if r.Checked+r.Inconclusive > 0 {
		notes = append(notes, r.checkNote())
	}
	return notes
}

// ManagedCounts lists the metrics of managed code that are not zero.
func ManagedCounts(c store.Counts, spell func(int64) string) string {
	var parts []string
	for _, metric := range []struct {
		name string
		n    int64
	}{
		{"guards", c.Guards}, {"heap allocations", c.HeapAllocations}, {"indirect calls", c.IndirectCalls},
		{"retains", c.Retains}, {"releases", c.Releases}, {"frame state", c.FrameState},
	} {
		if metric.n != 0 {
			parts = append(parts, metric.name+" "+spell(metric.n))
		}
	}
	return strings.Join(parts, ", ")
}

func (r Row) checkNote() string {
	note := fmt.Sprintf("%s checked and behaved the same, %s inconclusive, %s of blocks reached",
		text.Plural(r.Checked, "function"), text.Count(r.Inconclusive), text.Share(r.BlocksReached, r.BlocksChecked))
	if r.ExecutedBefore > 0 {
		note += fmt.Sprintf("; %s instructions executed, %s of the input's", text.Count(r.Executed), text.Share(r.Executed, r.ExecutedBefore))
	}
	return note
}

func (r Row) reasons() string {
	const shown = 3
	var parts []string
	rest := r.Unsized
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
