package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// PairCounts returns the modules of which both sides counted the same work, and how many more the base has a count of, or tried to.
func (s *Series) PairCounts(bases, heads []store.Count) (paired []store.Growth, unpaired int64) {
	ofHead := map[string]store.Count{}
	for _, c := range heads {
		ofHead[c.Module] = c
	}
	for _, base := range bases {
		switch head, found := ofHead[base.Module]; {
		case !s.comparesWhole(base.Module):
		case found && !base.Missed && !head.Missed && base.Weight == head.Weight:
			paired = append(paired, store.Growth{Name: base.Module, Base: base.Executed, Head: head.Executed})
		case s.anyInput && (!base.Missed || !head.Missed): // another corpus has another sample
			unpaired++
		}
	}
	return paired, unpaired
}

func (s *Series) addCounts(ctx context.Context, db *store.Store, t *Total) error {
	bases, err := db.Counts(ctx, s.Base)
	if err != nil {
		return err
	}
	heads, err := db.Counts(ctx, s.Head)
	s.Counts, t.Unpaired = s.PairCounts(bases, heads)
	for _, module := range s.Counts {
		t.add(Change{module.Base, module.Head})
	}
	t.Share = min(s.Base.SampleShare, s.Head.SampleShare)
	return err
}

// SameProgram reports whether both sides linked the very same one.
func (s *Series) SameProgram() bool { return s.Base.Program != 0 && s.Base.Program == s.Head.Program }

// HasProgram reports whether either side linked one, or tried to.
func (s *Series) HasProgram() bool {
	return s.Base.Program|s.Head.Program != 0 || s.failed[store.Program] || s.ProgramStillFails
}

func (s *Series) addProgram(t *Total) {
	key := t.Metric.Key
	c := Change{s.Base.Totals[key].Value, s.Head.Totals[key].Value}
	if s.SameProgram() {
		c.Head = c.Base // any difference is the machine's
	}
	if s.anyInput {
		t.add(c)
	}
}

// findProgramFailure looks for one that both sides have, which no difference shows.
func (s *Series) findProgramFailure(ctx context.Context, db *store.Store) error {
	if s.StillFailing == 0 {
		return nil
	}
	fails := func(series store.Series) (bool, error) {
		failures, err := db.Failures(ctx, series, int(series.Failed))
		return slices.ContainsFunc(failures, func(r store.Result) bool { return r.Module == store.Program }), err
	}
	inBase, err := fails(s.Base)
	if err == nil && inBase {
		s.ProgramStillFails, err = fails(s.Head)
	}
	return err
}

// loadSlowdowns takes what a gate has found. Stored counts name the modules without one.
func (s *Series) loadSlowdowns(ctx context.Context, db *store.Store) (err error) {
	s.Slowdowns, err = db.Slowdowns(ctx, s.Base, s.Head)
	key := metric.CompileInstructions
	if s.Totals[key].Trend() == "worse" && s.Slowdown(key) == nil {
		s.SetSlowdown(store.Slowdown{Metric: key, Modules: store.Largest(s.Counts)})
	}
	return err
}

// Slowdown returns what is known of the growth of a cost, or nil.
func (s *Series) Slowdown(key metric.Key) *store.Slowdown {
	if at := slices.IndexFunc(s.Slowdowns, func(found store.Slowdown) bool { return found.Metric == key }); at >= 0 {
		return &s.Slowdowns[at]
	}
	return nil
}

// SetSlowdown replaces that of its metric.
func (s *Series) SetSlowdown(found store.Slowdown) {
	if known := s.Slowdown(found.Metric); known != nil {
		*known = found
	} else {
		s.Slowdowns = append(s.Slowdowns, found)
	}
}

// SlowdownTables returns one for each cost that grew, with the modules, the passes and the functions that account for it.
func (c *Comparison) SlowdownTables() (tables []page.Table) {
	for _, s := range c.Series {
		for _, found := range s.Slowdowns {
			if t := slowdownTable(s, found); len(t.Rows) > 0 {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

func slowdownTable(s *Series, found store.Slowdown) page.Table {
	t := page.Table{
		Heading: fmt.Sprintf("Where %s grew in %s", found.Metric.Metric().Label, s.Name()),
		Columns: []page.Column{prose("in"), name("name"), number("base"), number("head"), number("gain"), number("change")},
	}
	add := func(kind string, key metric.Key, all []store.Growth) {
		m := key.Metric()
		for _, g := range all {
			t.Rows = append(t.Rows, []string{kind, g.Name, text.Value(m, g.Base), text.Value(m, g.Head), "+" + text.Value(m, g.Head-g.Base), text.Shift(m, g.Base, g.Head)})
			kind = ""
		}
	}
	if len(found.Modules) > 1 && len(found.Passes)+len(found.Functions) > 0 {
		t.Heading += ", and on the first module"
	}
	add("modules", found.Metric, found.Modules)
	if found.Metric.Metric().Source == metric.Program {
		add("functions", metric.RunInstructions, found.Functions)
	} else {
		add("passes", found.PassMetric, found.Passes)
		add("functions", metric.CompileInstructions, found.Functions)
	}
	return t
}

func (s *Series) costNotes() (notes []string) {
	for _, found := range s.Slowdowns {
		if found.Remark != "" {
			notes = append(notes, fmt.Sprintf("of the %s of %s: %s", found.Metric.Metric().Label, s.Name(), text.Clip(found.Remark, 300)))
		}
	}
	return notes
}

// costClause returns what a headline says of the count of instructions executed that grew most, or "" if none did.
func costClause(all []*Series) (clause string) {
	worst := 0.0
	for _, s := range all {
		for _, key := range metric.SortedKeys(s.Totals) {
			if t := s.Totals[key]; t.Metric.Counted && t.Trend() == "worse" && t.Growth() > worst {
				worst, clause = t.Growth(), fmt.Sprintf("; %s changed by %s in %s", t.Metric.Label, t.Shift(), s.Name())
			}
		}
	}
	return clause
}

// ProgramClause returns what a headline says of programs that fail on both sides, and so check nothing.
func (c *Comparison) ProgramClause() string {
	for _, s := range c.Series {
		if s.ProgramStillFails {
			return "; the program of " + s.Name() + " fails on both sides"
		}
	}
	return ""
}
