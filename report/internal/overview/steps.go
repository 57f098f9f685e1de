package overview

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// An Invocation says how the user calls optbench, so that the commands that are suggested work as they stand.
type Invocation struct {
	Program []string // "optbench" if it is empty
	Results []string // the flag that names the results folder, unless that is the default

	Measurement *Measurement // nil unless a run was just made
}

// A Measurement is how a run was made. The store does not know where its config is, so only with this can a step measure.
type Measurement struct {
	Run       int64
	Variables []string // NAME=VALUE for each flag that stands for a variable
	Config    []string // the argument that named it, if one did
	Flags     []string // those that `run` and `gate` both take
	RunFlags  []string // and those of `run` alone

	CanExplain func(pipeline string) bool
	CanGate    func(base string) bool
}

// A Step is a command that is worth running next.
type Step struct{ Command, Purpose string }

// mostSteps keeps the advice short.
const mostSteps = 3

// Steps returns from one to three: first those that look into the run, and then those that measure again.
func (o *Overview) Steps(in Invocation) []Step {
	if in.Measurement != nil && in.Measurement.Run != o.Run.ID {
		in.Measurement = nil // another process has stored a later run
	}
	if len(in.Program) == 0 {
		in.Program = []string{"optbench"}
	}
	g := guide{o, in}
	steps := slices.Concat(g.explainFailure(), g.compareRuns(), g.diff())
	if len(steps)+len(o.Failing()) == 0 {
		steps = g.comparePipelines()
	}
	measure := g.measureAgain()
	unlisted := slices.ContainsFunc(o.Failing(), func(r Row) bool { return r.MoreFailures() > 0 })
	if unlisted || len(steps)+len(measure) == 0 {
		steps = append(steps, g.reading("every result and its status, as CSV", "export", runName(o.Run.ID))...)
	}
	if len(measure) > 0 {
		steps = append(steps[:min(len(steps), mostSteps-1)], measure...)
	}
	return steps[:min(len(steps), mostSteps)]
}

// A guide makes steps. Each method returns none if its command would not work.
type guide struct {
	*Overview
	Invocation
}

func runName(id int64) string { return strconv.FormatInt(id, 10) }

// step leaves out a command with a control character, which cannot be shown as it must be typed.
func (g guide) step(purpose string, variables, words []string) []Step {
	command := text.Command(slices.Concat(variables, g.Program, words)...)
	if text.Clean(command) != command {
		return nil
	}
	return []Step{{command, purpose}}
}

// reading makes a step that needs only the database.
func (g guide) reading(purpose string, words ...string) []Step {
	return g.step(purpose, nil, slices.Concat(words, g.Results))
}

// isArgument reports whether a function's name can be given as it is, and not be taken for a flag.
func isArgument(name string) bool { return name != "" && !strings.HasPrefix(name, "-") }

// place returns the flags that tell a function from others of its name.
func (g guide) place(workload, module string) []string {
	if len(g.Workloads) == 1 {
		return []string{"--module", module}
	}
	return []string{"--workload", workload, "--module", module}
}

func (g guide) explainFailure() []Step {
	m := g.Measurement
	if m == nil || len(g.Run.Skipped) > 0 { // `explain` stops at a file that it cannot read
		return nil
	}
	for _, row := range g.Failing() {
		at := slices.IndexFunc(row.Failures, func(f compare.Failure) bool {
			isInput := f.InputHash != 0 && f.Module != store.Program
			return isInput && isArgument(f.Culprit())
		})
		if at < 0 || row.opaque() || !m.CanExplain(row.Pipeline) {
			continue
		}
		f := row.Failures[at]
		words := slices.Concat([]string{"explain", f.Function}, m.Config, []string{"--pipeline", row.Pipeline}, g.place(row.Workload, f.Module))
		return g.step("the failure, pass by pass", m.Variables, words)
	}
	return nil
}

// changed returns the row whose comparison is worth opening, if anything differs from an earlier run.
func (g guide) changed() (Row, bool) {
	differs := func(r Row) bool { return r.Change != nil && len(r.Change.Functions)+len(r.Change.Modules) > 0 }
	for _, row := range append([]Row{g.Leading()}, g.Rows()...) {
		if differs(row) && row.Change.Compared > 0 {
			return row, true
		}
	}
	return Row{}, false
}

func (g guide) compareRuns() []Step {
	head := runName(g.Run.ID)
	if row, ok := g.changed(); ok {
		return g.reading("what changed, and where", "compare", runName(row.Base.ID), head)
	}
	if edited := g.rowsWith(func(r Row) bool { return r.count(compare.InputChanged) > 0 }); len(edited) > 0 {
		return g.reading("compare although the inputs changed", "compare", runName(edited[0].Base.ID), head, "--by-name")
	}
	return nil
}

func (g guide) diff() []Step {
	m := g.sample
	if m == nil {
		return nil
	}
	words := []string{"diff", m.Name, runName(m.Series.Base.RunID), runName(g.Run.ID)}
	return g.reading("a function that "+string(m.Kind), append(words, g.place(m.Series.Head.Workload, m.Module)...)...)
}

// comparePipelines takes the last two pipelines of a workload that have counts in common.
func (g guide) comparePipelines() []Step {
	for _, w := range g.Workloads {
		rows := slices.DeleteFunc(slices.Clone(w.Rows), func(r Row) bool {
			return r.OK() == 0 || r.Pruned || strings.ContainsAny(r.Pipeline, `,"`) // the flag is a line of CSV
		})
		for i := len(rows) - 1; i > 0; i-- {
			base, head := rows[i-1].Pipeline, rows[i].Pipeline
			if g.Run.Pipeline(base).Foreign == g.Run.Pipeline(head).Foreign {
				return g.reading("how the two pipelines differ", "compare", runName(g.Run.ID), "--pipelines", base+","+head)
			}
		}
	}
	return nil
}

// measureAgain offers another run, the gate, or both.
func (g guide) measureAgain() []Step {
	m := g.Measurement
	if m == nil {
		return nil
	}
	measuring := func(purpose, command string, flags ...string) []Step {
		return g.step(purpose, m.Variables, slices.Concat([]string{command}, m.Config, flags, m.Flags, g.Results))
	}
	if len(g.Failing()) > 0 {
		return measuring("measure again after a fix", "run", m.RunFlags...)
	}
	if row, ok := g.changed(); ok && row.Base.Commit.SHA != "" {
		base := text.SHA(row.Base.Commit.SHA)
		if m.CanGate(base) {
			return measuring("pass or fail the change", "gate", "--base", base)
		}
	}
	steps := measuring("after an edit, see what it changed", "run", m.RunFlags...)
	if g.Run.Commit.SHA != "" && m.CanGate("HEAD") {
		steps = append(steps, measuring("pass or fail the edits since the last commit", "gate", "--base", "HEAD")...)
	}
	return steps
}

const (
	sampleCandidates = 10 // of each kind in each row
	shortNames       = 48 // the bytes of a function's and a module's names with which a command fits a line
)

// findSample chooses the function whose diff is suggested: one of those that regressed most, or else of those that improved most.
func (o *Overview) findSample(ctx context.Context, db *store.Store) error {
	for _, kind := range []compare.Kind{compare.Regressed, compare.Improved} {
		for _, m := range o.candidates(kind) {
			listings, err := db.Listings(ctx, []uint64{m.Base.OutputHash, m.Head.OutputHash})
			if err != nil {
				return err
			}
			if len(listings) == 2 {
				o.sample = &m
				return nil
			}
		}
	}
	return nil
}

// candidates returns the listed functions of a kind that both runs have. Those with short names come first, and of those the farthest moved.
func (o *Overview) candidates(kind compare.Kind) []compare.Mover {
	var short, long []compare.Mover
	for _, row := range o.rowsWith(func(r Row) bool { return r.Change != nil }) {
		for _, f := range row.Change.Of(kind) {
			m := compare.Mover{Function: f, Series: row.Change}
			switch {
			case f.Base == nil || f.Head == nil || !isArgument(f.Name):
			case len(f.Name)+len(f.Module) <= shortNames:
				short = append(short, m)
			default:
				long = append(long, m)
			}
		}
	}
	byMove := func(a, b compare.Mover) int { return compare.ByMove(a.Function, b.Function) }
	slices.SortStableFunc(short, byMove)
	slices.SortStableFunc(long, byMove)
	return append(short, long...)
}
