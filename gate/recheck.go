package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// The search that checking again may spend on all the changes together, and on one, as multiples of an ordinary check.
const (
	allEffort  = 2400
	mostEffort = 60
)

// rechecker checks the changed functions again, with the search aimed at the blocks in which the sides differ. The listings
// of the base's run are enough for that. Only a difference that is then excused needs the base itself, to see whether that agrees.
func (t *tracker) rechecker(ctx context.Context, head side, base *baseline) func([]*report.Change) error {
	return func(changes []*report.Change) error {
		t.say("checking again the functions that changed: %d", len(changes))
		effort := min(max(allEffort/len(changes), 1), mostEffort)
		asked := map[*report.Change]*engine.Change{}
		for _, c := range changes {
			listing, err := t.db.Listing(ctx, c.Base.OutputHash)
			if err != nil && !errors.Is(err, store.ErrNotFound) { // without one, all of the function counts as changed
				return err
			}
			asked[c] = &engine.Change{Function: c.Head.Function, Hash: c.Head.OutputHash, Earlier: listing}
		}
		if err := head.session.Recheck(ctx, nil, byModule(changes, asked), effort); err != nil {
			return err
		}
		excused := slices.DeleteFunc(slices.Clone(changes), func(c *report.Change) bool { return asked[c].Excuse == "" })
		if len(excused) > 0 {
			earlier, err := t.earlierSession(ctx, head, base, "a difference may be no fault, so the base is needed too")
			if err == nil && earlier != nil {
				err = head.session.Recheck(ctx, earlier, byModule(excused, asked), effort)
			}
			if err != nil {
				return err
			}
		}
		for _, c := range changes {
			switch check := asked[c].Check; store.Verdict(check.Verdict) {
			case store.Differs:
				c.Verdict, c.Reason = store.Differs, check.Difference()
			case store.Inconclusive:
				c.Verdict, c.Reason = store.Inconclusive, check.Reason
			}
		}
		return nil
	}
}

func byModule(changes []*report.Change, asked map[*report.Change]*engine.Change) (groups []runner.Changes) {
	type place struct {
		series int64
		module string
	}
	places := map[place]int{}
	for _, c := range changes {
		p := place{c.Pair[1].ID, c.Head.Module}
		if _, seen := places[p]; !seen {
			places[p] = len(groups)
			groups = append(groups, runner.Changes{Pair: c.Pair, Module: c.Head.Module})
		}
		groups[places[p]].Functions = append(groups[places[p]].Functions, asked[c])
	}
	return groups
}

// earlierSession builds the base, unless that has been done. It returns nil if either side's programs are no longer its own.
func (t *tracker) earlierSession(ctx context.Context, head side, base *baseline, why string) (_ *runner.Session, err error) {
	if base.side.session == nil {
		t.say("%s", why)
		if base.side.session, err = t.open(ctx, base.request); err != nil {
			return nil, unmeasured(base.sha, err)
		}
	}
	if change, err := changed(ctx, head, base.side); err != nil || change != "" {
		return nil, err
	}
	return base.side.session, nil
}
