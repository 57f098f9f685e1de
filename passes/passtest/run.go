package passtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

// An outcome is what became of one function.
type outcome struct {
	before          *ir.Func // a copy, in the module that is optimised
	changed, erased bool
	fired           []string // as pass/rewrite
	text            string   // as the last run of a pass left it
}

// run optimises the module, and returns an outcome for each function that it had.
func (file *testFile) run(t *testing.T) []outcome {
	t.Helper()
	var outcomes []outcome
	for _, f := range file.module.Funcs() {
		outcomes = append(outcomes, outcome{before: f.Clone()})
	}
	file.driver.Enter = func(f *ir.Func) {
		for i := 0; i < len(outcomes) && f == nil; i++ {
			outcomes[i].text = file.textOf(outcomes[i].before)
		}
	}
	file.driver.After = func(step *passes.Step, f *ir.Func, changed bool) {
		fired, credited := file.takeFired(step), false
		for i := range outcomes {
			got := &outcomes[i]
			if (f != nil && f.Global == got.before.Global) || (f == nil && file.textOf(got.before) != got.text) {
				got.changed, got.fired, credited = got.changed || changed, append(got.fired, fired...), true
			}
		}
		if !credited && f == nil {
			outcomes[0].fired = append(outcomes[0].fired, fired...)
		}
	}
	if err := file.driver.RunModule(file.pipeline, file.module, 1); err != nil {
		t.Fatalf("%s: %v\n%s", file.path, err, stackOf(err))
	}
	for i, want := range file.expectations {
		got := &outcomes[i]
		got.text = file.textOf(got.before)
		got.erased = got.text == ""
		if fault := want.check(*got); fault != "" {
			t.Errorf("%s: %s; these fired: %v\n%s", want.place, fault, got.fired, got.text)
		}
	}
	return outcomes
}

// namesake returns the function of m that has the name of f, or nil.
func namesake(m *ir.Module, f *ir.Func) *ir.Func {
	return m.GlobalInfo(m.LookupGlobal(f.Module.GlobalInfo(f.Global).Name)).Body
}

func (file *testFile) textOf(f *ir.Func) string {
	if now := namesake(file.module, f); now != nil {
		return strings.TrimSpace(llvm.FuncString(now))
	}
	return ""
}

// takeFired returns the rewrites of a step that have fired since it was last called.
func (file *testFile) takeFired(step *passes.Step) (fired []string) {
	info := file.passes[step.Pass]
	for i, count := range file.driver.Stats()[step.Pass].Rewrites {
		if count > 0 {
			fired = append(fired, info.Name+"/"+info.Rewrites[i])
		}
	}
	file.driver.ResetStats()
	return fired
}

// golden returns the functions that changed, those that are new, and then the lines of the other globals that went or came.
func (file *testFile) golden(outcomes []outcome) string {
	var parts []string
	for _, got := range outcomes {
		if got.changed && !got.erased {
			parts = append(parts, got.text+"\n")
		}
	}
	if !file.pipeline.NeedsModule() {
		return strings.Join(parts, "\n")
	}
	for _, f := range file.module.Funcs() {
		if namesake(file.original, f) == nil {
			parts = append(parts, file.textOf(f)+"\n")
		}
	}
	before, after := globalLines(file.original), globalLines(file.module)
	if diff := linesOnlyIn(before, after, "- ") + linesOnlyIn(after, before, "+ "); diff != "" {
		parts = append(parts, diff)
	}
	return strings.Join(parts, "\n")
}

func globalLines(m *ir.Module) []string {
	var text strings.Builder
	_ = llvm.Print(&text, m, 1) // a builder takes all
	return slices.DeleteFunc(slices.Collect(strings.Lines(text.String())), func(line string) bool {
		return !strings.HasPrefix(line, "@") && !strings.HasPrefix(line, "declare ")
	})
}

func linesOnlyIn(lines, others []string, mark string) (text string) {
	for _, line := range lines {
		if !slices.Contains(others, line) {
			text += mark + line
		}
	}
	return text
}

// checkBehaviour checks as a run does: a function by itself, or if the passes have seen more, two modules against each other.
func (file *testFile) checkBehaviour(t *testing.T, outcomes []outcome) {
	t.Helper()
	whole := file.pipeline.NeedsModule()
	if whole {
		for _, loss := range interp.Losses(file.original, file.module, nil) {
			t.Errorf("%s: @%s is lost to other modules: %s", file.path, loss.Symbol, loss.Reason)
		}
	}
	checker := interp.Checker{FollowCalls: whole}
	for i, got := range outcomes {
		before, after := got.before, namesake(file.module, got.before)
		if whole {
			before = namesake(file.original, before)
		}
		if after == nil || (!got.changed && !whole) {
			continue
		}
		if result := checker.Check(before, after); result.Verdict == interp.Differs {
			t.Errorf("%s: behaviour changed: %s, on %s\n%s", file.expectations[i].place, result.Reason, result.Input, got.text)
		}
	}
}
