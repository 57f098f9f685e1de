package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Caveats returns what else than the optimiser differs between the sides, as clauses.
func (s *Series) Caveats() []string {
	return s.CaveatsOf(text.Clip(s.Head.Workload, 100), "pipeline "+text.Clip(s.Head.Pipeline, 100))
}

// CaveatsOf is like [Series.Caveats], with the caller's words for the workload and the pipeline.
func (s *Series) CaveatsOf(workload, pipeline string) (caveats []string) {
	base, head := s.conditions[0], s.conditions[1]
	add := func(differs bool, format string, args ...any) {
		if differs {
			caveats = append(caveats, fmt.Sprintf(format, args...))
		}
	}
	changed := func(aspects ...conditions.Aspect) bool { return base.Difference(head, aspects...) != "" }
	samePipeline := s.Base.Pipeline == s.Head.Pipeline

	add(changed(conditions.Toolchain), "the toolchain changed from %s to %s", text.Clip(base.Toolchain, 100), text.Clip(head.Toolchain, 100))
	add(!changed(conditions.Toolchain) && changed(conditions.Tools), "a program outside the checkout changed")
	add(changed(conditions.Output), "counts and sizes are not compared, since only one side's output is IR")
	add(changed(conditions.Codegen), "code bytes are not compared, since the code generator changed from %s to %s",
		text.Clip(base.Codegen, 100), text.Clip(head.Codegen, 100))
	add(changed(conditions.Machine, conditions.Jobs), "stored times are not compared, since the machine or the number of jobs changed")
	counted := base.Counter.Meter != "" && head.Counter.Meter != ""
	difference := base.Difference(head, conditions.Meter, conditions.Processor, conditions.Libraries)
	add(counted && difference != "", "counts of instructions executed are not compared, since the %s changed", difference)
	add(changed(conditions.Corpus), "the corpus of %s changed", workload)
	add(samePipeline && changed(conditions.Definition), "the definition of %s changed", pipeline)
	add(samePipeline && changed(conditions.UntrackedConfig), "the config changed, and git does not track it, so a difference may be the work of no commit")
	return caveats
}

// Notes returns what the reader should know beside the numbers, as sentences.
func (c *Comparison) Notes() (notes []string) {
	add := func(holds bool, format string, args ...any) {
		if sentence := text.Sentence(fmt.Sprintf(format, args...)); holds && !slices.Contains(notes, sentence) {
			notes = append(notes, sentence)
		}
	}
	for _, s := range c.Series {
		for _, caveat := range append(s.Caveats(), s.costNotes()...) {
			add(true, "%s", caveat)
		}
		if note := s.definitionNote(); note != "" {
			add(true, "%s", note)
		}
		add(c.Options.FollowRenames && s.Base.Pipeline != s.Head.Pipeline,
			"pipeline %s is taken for the base's %s, which is gone", text.Clip(s.Head.Pipeline, 60), text.Clip(s.Base.Pipeline, 60))
		if len(s.Emptied) > 0 {
			add(true, "in %s, the output of %s has no function any more", s.Name(), text.Clip(strings.Join(s.Emptied, ", "), 200))
		}
		add(s.StillFailing > 0, "in %s, %s failed on both sides", s.Name(), text.Plural(s.StillFailing, "function"))
		add(slices.ContainsFunc(s.Shown(), func(t Total) bool { return t.Incomplete }),
			"an incomplete total leaves out a skipped file, or functions that failed or lack the metric on a side")
	}
	unchecked := Unchecked(&c.Head)
	add(unchecked != "", "%s", unchecked)
	add(c.Options.ByName, "functions are matched by name, so a change may come from their input")
	for _, s := range c.OnlyInBase {
		add(true, "only the base has %s", seriesName(s.Workload, s.Pipeline))
	}
	for _, s := range c.OnlyInHead {
		add(s.Failed == 0, "only the head has %s", seriesName(s.Workload, s.Pipeline))
		add(s.Failed > 0, "only the head has %s, where %s failed", seriesName(s.Workload, s.Pipeline), text.Plural(s.Failed, "function"))
	}
	return notes
}

// Unchecked says in a clause which pipelines of a run have outputs whose behaviour nothing checks, or returns "".
func Unchecked(run *store.Run) string {
	var names []string
	for _, p := range run.Pipelines {
		isOpaque := func(w store.Workload) bool {
			return run.Has(w.Name, p.Name) && run.Opaque(w.Name, p.Name) && !run.Links(w.Name, p.Name)
		}
		if slices.ContainsFunc(run.Workloads, isOpaque) {
			names = append(names, text.Clip(p.Name, 60))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "behaviour is not checked under " + strings.Join(names, ", ") + ", since that needs LLVM IR going in and coming out, or a `program`"
}
