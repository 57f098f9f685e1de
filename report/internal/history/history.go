// Package history arranges stored runs along the commits that they measured.
//
// Dates lie: a rebase, a backfill or a wrong clock puts a child before its
// parent. So a commit always follows those of its parents that were measured.
// Across commits that were not, the order is that of corrected dates, which a
// run takes from git while it still has the ancestry.
package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A History is every finished run, with its totals.
type History struct {
	Runs   []*Run // by id
	Slots  []Slot // oldest first
	Latest *Run   // as [store.Latest] has it; nil without runs

	commits map[string]*commit
}

// A Run is a stored run and its series.
type Run struct {
	store.Run
	Series []store.Series

	conditions *conditions.Record
}

// An Origin says how well a commit describes the code that was measured.
type Origin int

// The origins.
const (
	Committed Origin = iota
	Dirty
	OutsideGit
)

// A Slot is one place along a trend: all the clean runs of a commit, or a single
// other run, since nothing says that two of those measured the same code.
type Slot struct {
	Origin Origin
	Runs   []*Run
}

// Label names the slot in a few characters.
func (s Slot) Label() string {
	switch first := s.Runs[0]; s.Origin {
	case Committed:
		return text.SHA(first.Commit.SHA)
	case Dirty:
		return text.SHA(first.Commit.SHA) + "+"
	default:
		return fmt.Sprint("run ", first.ID)
	}
}

// A commit holds the runs of one commit, or one run outside git.
type commit struct {
	parents []string
	time    time.Time
	runs    []*Run
	placed  bool
}

// Load reads the history of a store.
func Load(ctx context.Context, db *store.Store) (*History, error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return nil, err
	}
	series, err := db.History(ctx) // second, so that it has the series of every run above
	if err != nil {
		return nil, err
	}
	byRun := map[int64][]store.Series{}
	for _, s := range series {
		byRun[s.RunID] = append(byRun[s.RunID], s)
	}
	h := Outline(runs)
	for _, run := range h.Runs {
		run.Series = byRun[run.ID]
	}
	return h, nil
}

// Outline arranges runs without their series, for a caller that needs those of only a few.
func Outline(runs []store.Run) *History {
	all := make([]*Run, len(runs))
	for i, run := range runs {
		all[i] = &Run{Run: run}
	}
	h := New(all)
	if len(all) > 0 {
		h.Latest = all[store.Latest(runs)]
	}
	return h
}

// LoadSeries reads the series of a run of an [Outline].
func (r *Run) LoadSeries(ctx context.Context, db *store.Store) (err error) {
	if r.Series == nil {
		r.Series, err = db.Series(ctx, r.ID)
	}
	return err
}

// New arranges runs, which must be in the order of their ids.
func New(runs []*Run) *History {
	h := &History{Runs: runs, commits: map[string]*commit{}}
	var byDate []*commit
	for _, run := range runs {
		c := h.commits[run.Commit.SHA]
		if c == nil {
			c = &commit{time: cmp.Or(run.Commit.Time, run.Started)}
			byDate = append(byDate, c)
		}
		if run.Commit.SHA != "" {
			h.commits[run.Commit.SHA] = c
		}
		if len(c.parents) == 0 { // a shallow clone hides them
			c.parents = run.Commit.Parents
		}
		if run.Commit.Corrected.After(c.time) { // it knows of more ancestors
			c.time = run.Commit.Corrected
		}
		c.runs = append(c.runs, run)
	}
	slices.SortStableFunc(byDate, func(a, b *commit) int { return a.time.Compare(b.time) })
	for _, c := range byDate {
		h.place(c)
	}
	return h
}

// place gives slots to a commit, after any of its ancestors that have none yet.
func (h *History) place(start *commit) {
	if start.placed {
		return
	}
	start.placed = true
	for stack := []*commit{start}; len(stack) > 0; {
		top := stack[len(stack)-1]
		waiting := slices.IndexFunc(top.parents, func(sha string) bool { return h.commits[sha] != nil && !h.commits[sha].placed })
		if waiting < 0 {
			h.Slots = append(h.Slots, top.slots()...)
			stack = stack[:len(stack)-1]
			continue
		}
		parent := h.commits[top.parents[waiting]]
		parent.placed = true
		stack = append(stack, parent)
	}
}

func (c *commit) slots() []Slot {
	slots := []Slot{{Origin: Committed}}
	for _, run := range c.runs {
		switch {
		case run.Commit.SHA == "":
			slots = append(slots, Slot{OutsideGit, []*Run{run}})
		case run.Dirty:
			slots = append(slots, Slot{Dirty, []*Run{run}})
		default:
			slots[0].Runs = append(slots[0].Runs, run)
		}
	}
	if len(slots[0].Runs) == 0 {
		return slots[1:]
	}
	return slots
}

// Find returns the run's series of a workload and a pipeline.
func (r *Run) Find(workload, pipeline string) (store.Series, bool) {
	for _, s := range r.Series {
		if s.Workload == workload && s.Pipeline == pipeline {
			return s, true
		}
	}
	return store.Series{}, false
}

// conditionsOf reads the run's record once, since every trend asks for it. Trends are made on one goroutine.
func (r *Run) conditionsOf(s store.Series) *conditions.Record {
	if r.conditions == nil {
		r.conditions = r.Conditions()
	}
	return r.conditions.Of(s.Workload, s.Pipeline)
}
