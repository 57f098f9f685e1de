package compare

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/report/internal/text"
)

// Caveats returns what else than the optimiser differs between the sides, as clauses.
func (s *Series) Caveats() (caveats []string) {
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
	add(changed(conditions.Codegen), "code bytes are not compared, since the code generator changed from %s to %s",
		text.Clip(base.Codegen, 100), text.Clip(head.Codegen, 100))
	add(changed(conditions.Machine, conditions.Jobs), "stored times are not compared, since the machine or the number of jobs changed")
	add(changed(conditions.Corpus), "the corpus of %s changed", text.Clip(s.Head.Workload, 100))
	add(samePipeline && changed(conditions.Definition), "the definition of pipeline %s changed", text.Clip(s.Head.Pipeline, 100))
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
		for _, caveat := range s.Caveats() {
			add(true, "%s", caveat)
		}
		add(c.Options.FollowRenames && s.Base.Pipeline != s.Head.Pipeline,
			"pipeline %s is taken for the base's %s, which is gone", text.Clip(s.Head.Pipeline, 60), text.Clip(s.Base.Pipeline, 60))
		add(s.StillFailing > 0, "in %s, %s failed on both sides", s.Name(), text.Plural(s.StillFailing, "function"))
		add(slices.ContainsFunc(s.Shown(), func(t Total) bool { return t.Incomplete }),
			"an incomplete total leaves out a skipped file, or functions that failed or lack the metric on a side")
	}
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
