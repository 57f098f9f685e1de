package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// An Event is something that a pass counts, and whose count moved: a rewrite of
// a built-in pass, or one of LLVM's remarks or statistics. Its JSON keys are public.
type Event struct {
	Kind string `json:"kind"`
	Pass string `json:"in_pass"`
	Name string `json:"name"`
	Base int64  `json:"base"`
	Head int64  `json:"head"`
}

// Change spells both sides.
func (e Event) Change() string { return Change{e.Base, e.Head}.String() }

// surprise puts a rule that stopped firing before a common one that fires a little less.
func (e Event) surprise() float64 {
	delta := float64(e.Head - e.Base)
	return delta * delta / float64(e.Base+e.Head)
}

// eventSums are the counts of both sides, by an event without any.
type eventSums map[Event][2]int64

func (all eventSums) add(side int, kind, pass, name string, count int64) {
	key := Event{Kind: kind, Pass: pass, Name: name}
	sums := all[key]
	sums[side] += count
	all[key] = sums
}

// loadEvents compares counts over the same work only.
func (s *Series) loadEvents(ctx context.Context, db *store.Store) (err error) {
	all := eventSums{}
	switch {
	case len(s.Functions) == 0:
	case s.hasCommand():
		err = s.addModuleEvents(ctx, db, all)
	case len(s.edited)+len(s.failed) == 0:
		err = s.addRewrites(ctx, db, all)
	}
	s.Events = nil
	for e, sums := range all {
		e.Base, e.Head = sums[0], sums[1]
		if e.Base != e.Head {
			s.Events = append(s.Events, e)
		}
	}
	// A pass's own rewrites come first, since the others only follow from them.
	blames := s.Blames()
	rank := func(e Event) uint {
		return uint(slices.IndexFunc(blames, func(b Blame) bool { return b.Pass == e.Pass })) // none is last
	}
	slices.SortFunc(s.Events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.surprise(), a.surprise()),
			cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return err
}

// hasCommand reports whether a side is not of built-in passes, which alone list their steps.
func (s *Series) hasCommand() bool {
	isCommand := func(p store.Pipeline) bool { return p.Scope == store.ModuleScope && len(p.Steps) == 0 }
	return isCommand(s.BasePipeline) || isCommand(s.HeadPipeline)
}

func (s *Series) addRewrites(ctx context.Context, db *store.Store, all eventSums) error {
	for side, series := range []store.Series{s.Base, s.Head} {
		rewrites, err := db.Rewrites(ctx, series)
		if err != nil {
			return err
		}
		for _, r := range rewrites {
			all.add(side, "rewrite", r.Pass, r.Rewrite, r.Count)
		}
	}
	return nil
}

// addModuleEvents adds those of the modules that were traced on both sides.
func (s *Series) addModuleEvents(ctx context.Context, db *store.Store, all eventSums) error {
	inBase, baseErr := db.TracedModules(ctx, s.Base)
	inHead, headErr := db.TracedModules(ctx, s.Head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return err
	}
	for module := range inHead {
		if inBase[module] == nil || !s.comparesWhole(module) {
			continue
		}
		base, baseErr := db.Events(ctx, s.Base, module)
		head, headErr := db.Events(ctx, s.Head, module)
		if err := cmp.Or(baseErr, headErr); err != nil {
			return err
		}
		// A build without statistics has not counted 0 of each.
		bothCount := slices.ContainsFunc(base, isStatistic) && slices.ContainsFunc(head, isStatistic)
		for side, events := range [][]store.Event{base, head} {
			for _, e := range events {
				if bothCount || !isStatistic(e) {
					all.add(side, e.Kind, e.Pass, e.Name, e.Count)
				}
			}
		}
	}
	return nil
}

func isStatistic(e store.Event) bool { return e.Kind == store.Statistic }

// EventsHeading says what the events are, and over what they were counted.
func (s *Series) EventsHeading() string {
	if s.hasCommand() {
		return "Remarks and statistics whose counts moved, in the traced modules of " + s.Name()
	}
	return "Rewrites whose counts moved in " + s.Name()
}

func (s *Series) eventsTable() page.Table {
	t := page.Table{
		Heading: s.EventsHeading() + " (" + text.Count(int64(len(s.Events))) + ")", Ranked: true, Folded: true,
		Columns: []page.Column{name("pass"), name("name"), prose("kind"), number("count")},
	}
	for _, e := range s.Events {
		t.Rows = append(t.Rows, []string{e.Pass, e.Name, e.Kind, e.Change()})
	}
	return t
}
