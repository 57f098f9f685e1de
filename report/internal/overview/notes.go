package overview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
)

// Warnings returns a sentence for each way in which the results may be wrong or incomplete, beside the failures.
func (o *Overview) Warnings() []string {
	n := notes{Overview: o}
	if len(o.rowsWith(Row.showsIncomplete)) > 0 {
		n.add("a total with " + incompleteMark + " is incomplete: it leaves out what failed, was skipped or could not be measured")
	}
	n.addCount(ofKind(compare.NewlyFailing), "%s newly failed")
	n.addCount(Row.Unsized, "no size for %s: %s", o.reasons())
	n.addCount(ofKind(compare.LostSize), "%s had a size before, and none now")
	n.addCount(ofKind(compare.InputChanged), "the changes leave out %s whose input changed")
	n.addEach(Row.gaps)
	n.add(compare.Unchecked(&o.Run.Run))
	n.add(o.checkClause())
	n.addCount(Row.withoutVerdict, "the check was inconclusive on %s whose code changed")
	return n.sentences
}

// Notes returns the sentences that say how to read the totals.
func (o *Overview) Notes() []string {
	n := notes{Overview: o}
	n.add("a result is one function under one pipeline")
	if len(o.Failing()) == 0 && sum(o.Rows(), ofKind(compare.Unverified)) > 0 { // the verdict then uses the word
		n.add("an unverified one shrank, but its check was inconclusive")
	}
	n.addEach(Row.baseClauses)
	o.addTimes(&n)
	n.addEach(Row.caveats)
	n.addCount(func(r Row) int64 { return r.Removed }, "%s removed by the optimiser")
	return n.sentences
}

// notes collects sentences. Each is said once, after the names of the rows that it holds for.
type notes struct {
	*Overview
	sentences []string
}

// add adds a clause about the whole run, unless it is empty.
func (n *notes) add(clause string) {
	if clause != "" {
		n.sentences = append(n.sentences, text.Sentence(clause))
	}
}

// addFor adds a clause about some rows, unless there are none.
func (n *notes) addFor(rows []Row, clause string) {
	if len(rows) == 0 {
		return
	}
	if len(rows) == len(n.Rows()) {
		n.add(clause)
		return
	}
	n.sentences = append(n.sentences, n.namesOf(rows)+": "+clause+".")
}

// addEach adds the clauses of every row, and joins those that are equal.
func (n *notes) addEach(clausesOf func(Row) []string) {
	var clauses []string
	rows := map[string][]Row{}
	for _, row := range n.Rows() {
		for _, clause := range clausesOf(row) {
			if rows[clause] == nil {
				clauses = append(clauses, clause)
			}
			rows[clause] = append(rows[clause], row)
		}
	}
	for _, clause := range clauses {
		n.addFor(rows[clause], clause)
	}
}

// addCount adds up a number of results over the rows. It goes in the first place of the format.
func (n *notes) addCount(count func(Row) int64, format string, more ...any) {
	rows := n.rowsWith(func(r Row) bool { return count(r) > 0 })
	results := text.Plural(sum(rows, count), "result")
	n.addFor(rows, fmt.Sprintf(format, append([]any{results}, more...)...))
}

func sum(rows []Row, count func(Row) int64) (total int64) {
	for _, row := range rows {
		total += count(row)
	}
	return total
}

func ofKind(kind compare.Kind) func(Row) int64 {
	return func(r Row) int64 { return r.count(kind) }
}

// namesOf names some rows in few words: by their pipelines if they are all the rows of those, and else workload by workload.
func (o *Overview) namesOf(rows []Row) string {
	pipelines := pipelinesOf(rows)
	if len(rows) == len(o.rowsWith(func(r Row) bool { return slices.Contains(pipelines, r.Pipeline) })) {
		return text.Clean(strings.Join(pipelines, ", "))
	}
	var names []string
	for _, w := range o.Workloads {
		within := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Workload != w.Name })
		switch len(within) {
		case 0:
		case len(w.Rows):
			names = append(names, w.Name)
		default:
			names = append(names, w.Name+" / "+strings.Join(pipelinesOf(within), ", "))
		}
	}
	return text.Clean(strings.Join(names, "; "))
}

func pipelinesOf(rows []Row) (names []string) {
	for _, row := range rows {
		if !slices.Contains(names, row.Pipeline) {
			names = append(names, row.Pipeline)
		}
	}
	return names
}

func (r Row) showsIncomplete() bool {
	return slices.ContainsFunc(metric.SortedKeys(r.Totals), func(key metric.Key) bool {
		group := key.Metric().Group
		return r.Incomplete(key) && (group == metric.Main || group == metric.Own)
	})
}

// reasons lists the commonest reasons why results have no size.
func (o *Overview) reasons() string {
	const shown = 3
	counts := map[string]int64{}
	for _, row := range o.Rows() {
		for _, reason := range row.Reasons {
			counts[reason.Text] += reason.Functions
		}
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	var parts []string
	rest := sum(o.Rows(), Row.Unsized)
	for _, reason := range commonest[:min(len(commonest), shown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", text.Clip(reason, 100), text.Count(counts[reason])))
		rest -= counts[reason]
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("other reasons (%s)", text.Count(rest)))
	}
	return strings.Join(parts, "; ")
}

// gaps says what the row could not compare, or measured only in part.
func (r Row) gaps() (clauses []string) {
	switch {
	case r.Base == nil:
	case r.Change == nil:
		clauses = append(clauses, "there is no change against "+Describe(r.Base)+" to show, since `optbench prune` dropped the results of single functions")
	case r.Change.Compared == 0:
		clauses = append(clauses, "no function has the same input as in "+Describe(r.Base)+" and is ok in both")
	}
	if r.SampleShare > 0 {
		clauses = append(clauses, "valgrind counted the compile instructions of "+text.Sample(r.SampleShare)+" of the workload")
	}
	return clauses
}

// checkClause sums up the behaviour check. It gives the least and the greatest reach of any row, which a mean would hide.
func (o *Overview) checkClause() string {
	if o.Run.Conditions().Config.Keys["check"] == "false" {
		return "behaviour was not checked, since the config has `check: false`"
	}
	rows := o.rowsWith(Row.wasChecked)
	if len(rows) == 0 {
		return ""
	}
	same := sum(rows, func(r Row) int64 { return r.Checked })
	inconclusive := sum(rows, func(r Row) int64 { return r.Inconclusive })
	clause := fmt.Sprintf("behaviour check: %s behaved the same, %s inconclusive", text.Plural(same, "result"), text.Count(inconclusive))

	rows = o.rowsWith(func(r Row) bool { return r.BlocksChecked > 0 })
	if len(rows) == 0 {
		return clause
	}
	share := func(r Row) float64 { return float64(r.BlocksReached) / float64(r.BlocksChecked) }
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(share(a), share(b)) })
	spell := func(r Row) string { return text.Share(r.BlocksReached, r.BlocksChecked) }
	reach := slices.Compact([]string{spell(rows[0]), spell(rows[len(rows)-1])})
	return clause + ", " + strings.Join(reach, " to ") + " of blocks reached"
}

func (r Row) baseClauses() []string {
	if r.Change == nil || r.Change.Compared == 0 {
		return nil
	}
	return []string{"changes are against " + Describe(r.Base) + ", for functions with the same input and no failure in either"}
}

// addTimes says what the times are, and whether their changes mean anything.
func (o *Overview) addTimes(n *notes) {
	timed := o.rowsWith(func(r Row) bool { return r.Change != nil && r.Change.Totals[metric.CompileTime].Items > 0 })
	moved := o.rowsWith(func(r Row) bool { return r.Change != nil && r.Change.BeyondNoise() != "" })
	n.addFor(moved, "compile time changed by more than noise")
	switch {
	case len(moved) == len(timed):
	case len(moved) > 0:
		n.add("other changes in time may be noise")
	default:
		n.add("changes in time may be noise")
	}
	commands := o.rowsWith(func(r Row) bool { return r.Totals[metric.CompileTime].Modules > 0 })
	n.addFor(commands, "compile time is that of whole modules")
}

func (r Row) caveats() []string {
	if r.Change == nil {
		return nil
	}
	return r.Change.CaveatsOf("the workload", "the pipeline")
}
