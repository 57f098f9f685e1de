package overview

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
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

// FailureLines has a line for each failure that is listed, and for each file that was skipped, up to a number of those.
// A miscompile has a second line, with the input that shows it.
func (o *Overview) FailureLines(mostSkipped int) (lines []string) {
	for _, row := range o.Failing() {
		prefix := "FAILED " + o.nameOf(row.Workload, text.Clean(row.Pipeline)) + ": "
		for _, f := range row.Failures {
			lines = append(lines, prefix+describeFailure(f))
			if _, input, ok := strings.Cut(f.Message, "\ninput: "); ok && f.Status == store.Miscompile {
				lines = append(lines, "  input: "+text.Clip(input, 200))
			}
		}
		if more := row.MoreFailures(); more > 0 {
			lines = append(lines, prefix+"and "+text.Count(more)+" more")
		}
	}
	skipped := o.Run.Skipped
	for _, s := range skipped[:min(len(skipped), mostSkipped)] {
		lines = append(lines, fmt.Sprintf("SKIPPED %s: %s", o.nameOf(s.Workload, text.Clean(s.Module)), text.Clip(s.Cause, 200)))
	}
	if more := len(skipped) - mostSkipped; more > 0 {
		lines = append(lines, "SKIPPED and "+text.Count(int64(more))+" more")
	}
	return lines
}

// nameOf puts a workload's name before that of a part of it, unless the run has no other.
func (o *Overview) nameOf(workload, part string) string {
	if len(o.Workloads) == 1 {
		return part
	}
	return text.Clean(workload) + " / " + part
}

func describeFailure(f compare.Failure) string {
	status, message := f.Words()
	where := text.Name(f.Function, 200) + " in " + text.Clean(f.Module)
	if f.Unplaced {
		where = "all of " + text.Clean(f.Module)
	} else if f.Functions > 1 {
		where += ", and with it the module"
	}
	line := where + ": " + status
	if f.Pass != "" {
		line += " in pass " + text.Clean(f.Pass)
	}
	if message != "" {
		line += ": " + text.Clip(message, 200)
	}
	return line
}
