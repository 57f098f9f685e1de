package report

import (
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/text"
)

// An Explanation is one function on its way through a pipeline.
type Explanation struct {
	Workload, Module, Symbol, Pipeline string

	Stages    []Stage // the input, and then each run of a pass
	Failure   string  // what stopped it, if anything did
	Assembly  string
	CodeBytes int64
	NoCode    string // why there is no assembly

	Pass  string // show only the runs of this pass, if it is not empty
	Whole bool   // show all of the function after each pass, and not only what changed
}

// A Stage is a function after one run of a pass.
type Stage struct {
	Pass         string
	Instructions int64
	Listing      string // empty if the pass changed nothing
}

// Demangle returns the name in the source of a C++ or Rust symbol, and any other symbol as it is.
func Demangle(symbol string) string { return text.Demangle(symbol) }

// A story is an explanation as it is shown. A value keeps its number from the first listing to the last.
type story struct {
	Explanation
	Before, After int64 // instructions
	Input, Output string
	Changes       []passChange
	Idle          []string // the passes after the last change
	Style         template.CSS
}

type passChange struct {
	Pass          string
	Idle          []string // the passes since the change before
	Before, After int64
	Diff          diffView
}

// shows reports whether a stage is of the pass that was asked for, with any options.
func (e Explanation) shows(stage Stage) bool {
	options, named := strings.CutPrefix(stage.Pass, e.Pass)
	return e.Pass == "" || (named && (options == "" || strings.ContainsAny(options[:1], "<([:")))
}

// Check returns an error if the pass that was asked for never ran on the function, unless a failure came first.
func (e Explanation) Check() error {
	runs := e.Stages[1:]
	if e.Pass == "" || e.Failure != "" || slices.ContainsFunc(runs, e.shows) {
		return nil
	}
	var passes []string
	for _, stage := range runs {
		passes = append(passes, stage.Pass)
	}
	slices.Sort(passes)
	return fmt.Errorf("pipeline %q does not run the pass %q on this function; it runs %q", e.Pipeline, e.Pass, slices.Compact(passes))
}

func (e Explanation) story() story {
	first := e.Stages[0]
	s := story{Explanation: e, Before: first.Instructions, After: first.Instructions, Input: first.Listing, Output: first.Listing}
	for _, stage := range e.Stages[1:] {
		shown := e.shows(stage)
		if stage.Listing == "" {
			if shown {
				s.Idle = append(s.Idle, text.Clean(stage.Pass))
			}
			continue
		}
		rows := irdiff.Compare(s.Output, stage.Listing)
		_, s.Output = irdiff.Sides(rows)
		if !e.Whole {
			rows = irdiff.Fold(rows, diffContext)
		}
		if shown {
			s.Changes = append(s.Changes, passChange{text.Clean(stage.Pass), s.Idle, s.After, stage.Instructions, diffView{rows}})
			s.Idle = nil
		}
		s.After = stage.Instructions
	}
	return s
}

// HTML writes a page that needs no other file.
func (e Explanation) HTML(w io.Writer) error {
	s := e.story()
	s.Style = template.CSS(embedded(styleName))
	return render(w, "explain.html", "explain.html", s)
}

// Text prints the input, what each pass changed, the output and its assembly.
func (e Explanation) Text(w io.Writer) error {
	s := e.story()
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nin %s of %s, under %s\n", text.Clean(text.Demangle(e.Symbol)), text.Clean(e.Module), text.Clean(e.Workload), text.Clean(e.Pipeline))
	section := func(heading, body string) { fmt.Fprintf(&out, "\n== %s\n%s\n", heading, text.Lines(body)) }
	idle := func(passes []string) {
		if len(passes) > 0 {
			fmt.Fprintf(&out, "\n== no change: %s\n", strings.Join(passes, ", "))
		}
	}
	if e.Pass == "" {
		section("input: "+text.Plural(s.Before, "instruction"), s.Input)
	}
	for _, c := range s.Changes {
		idle(c.Idle)
		fmt.Fprintf(&out, "\n== %s: %s → %s\n", c.Pass, text.Count(c.Before), text.Plural(c.After, "instruction"))
		printRows(&out, c.Diff.Rows)
	}
	idle(s.Idle)
	switch {
	case e.Failure != "":
		section("failure", e.Failure)
	case e.Pass != "":
	case e.NoCode != "":
		section("output: "+text.Plural(s.After, "instruction"), s.Output)
		section("no assembly", e.NoCode)
	default:
		section("output: "+text.Plural(s.After, "instruction"), s.Output)
		section("assembly: "+text.Plural(e.CodeBytes, "byte"), e.Assembly)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func printRows(out io.Writer, rows []irdiff.Row) {
	if len(rows) == 0 {
		fmt.Fprintln(out, "Only metadata changed, or what the function refers to.")
	}
	printDiff(out, rows)
}

func printDiff(out io.Writer, rows []irdiff.Row) {
	for _, line := range irdiff.Unified(rows) {
		fmt.Fprintln(out, text.Clean(strings.ReplaceAll(line, "\t", "    ")))
	}
}
