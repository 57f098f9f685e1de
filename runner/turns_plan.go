package runner

import (
	"context"
	"slices"
	"time"

	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// The most that one turn holds, unless a single function is larger: about a millisecond of work.
const (
	turnFunctions    = 32
	turnInstructions = 600
)

// longTurn is the instructions from which a turn outlasts the machine's changes of speed.
const longTurn = 1000

// Roughly what a round spends off the clock, on each side. They only size the sample.
const (
	readingNS  = 4000 // for an instruction, with the messages about it and the turns that are taken again
	startingNS = 30e6 // for a command
)

// A Side is a session, and a stored run of the same code.
type Side struct {
	Session *Session
	Run     store.Run
}

// PlanTurns cuts the work that two sides have in common into turns. It plans at
// least so many rounds on each workload, over a sample if all would take longer than budget.
// Both sessions must have the same corpus.
func PlanTurns(ctx context.Context, db *store.Store, base, head Side, rounds int, budget time.Duration) (*Turns, error) {
	t := &Turns{sides: [2]*session{base.Session.s, head.Session.s}}
	builtin, commands := sharedPipelines(base.Run, head.Run)
	for side, s := range t.sides {
		t.launchers[side] = s.timingLauncher(builtin)
	}
	var series []store.Series
	for _, run := range []store.Run{base.Run, head.Run} {
		all, err := db.Series(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		series = append(series, all...)
	}
	for _, c := range t.sides[1].corpora {
		groups := []*turnGroup{{workload: c.Name, pipelines: builtin}}
		for _, name := range commands {
			groups = append(groups, &turnGroup{workload: c.Name, pipelines: []string{name}, command: true})
		}
		for _, g := range groups {
			if err := t.fill(ctx, db, g, c, series); err != nil {
				return nil, err
			}
		}
	}
	planParts(t.groups, rounds, float64(budget)*float64(min(t.lanes(), rounds)))
	return t, nil
}

// sharedPipelines returns those that are of one kind on both sides, and that do something in the head.
func sharedPipelines(base, head store.Run) (builtin, commands []string) {
	for _, p := range head.Pipelines {
		switch {
		case !slices.ContainsFunc(base.Pipelines, func(b store.Pipeline) bool { return b.Name == p.Name && b.Command == p.Command }):
		case p.Command:
			commands = append(commands, p.Name)
		case len(p.Steps) > 0:
			builtin = append(builtin, p.Name)
		}
	}
	return builtin, commands
}

func (s *session) timingLauncher(pipelines []string) *launcher {
	l := *s.slots[0].launcher
	l.options.Setup.Pipelines, l.options.Setup.Codegen, l.options.Output = nil, "none", nil
	l.options.Timeout *= sharingPatience
	for _, name := range pipelines {
		for _, p := range s.config.Pipelines {
			if p.Name == name {
				l.options.Setup.Pipelines = append(l.options.Setup.Pipelines, p.Text())
			}
		}
	}
	return &l
}

// fill gives a group its turns and its cost, from the series of both sides, and adds it unless it is empty.
func (t *Turns) fill(ctx context.Context, db *store.Store, g *turnGroup, c *corpus, series []store.Series) error {
	failed := map[*module][]protocol.Pair{}
	for _, s := range series {
		pipeline := slices.Index(g.pipelines, s.Pipeline)
		if s.Workload != g.workload || pipeline < 0 {
			continue
		}
		g.cost += float64(s.CompileNS.Int64)
		failures, err := db.Failures(ctx, s, int(s.Failed))
		if err != nil {
			return err
		}
		// A wrong output takes as long as a right one.
		failures = slices.DeleteFunc(failures, func(r store.Result) bool { return r.Status == store.Miscompile })
		for m, positions := range t.sides[1].locate(g.workload, failures) {
			for _, position := range positions {
				failed[m] = append(failed[m], protocol.Pair{Function: position, Pipeline: pipeline})
			}
		}
	}
	for _, m := range c.modules {
		for _, size := range m.survey.Instructions {
			g.weight += size
		}
	}
	g.cost += 2 * readingNS * float64(g.weight)
	for _, m := range c.modules {
		g.addModule(m, failed[m])
	}
	if len(g.turns) > 0 && len(g.pipelines) > 0 {
		t.groups = append(t.groups, g)
	}
	return nil
}

func (g *turnGroup) addModule(m *module, failed []protocol.Pair) {
	skips := map[int][]protocol.Pair{}
	for _, pair := range failed {
		skips[pair.Function] = append(skips[pair.Function], pair)
	}
	var turns []*turn
	var u *turn
	for i, size := range m.survey.Instructions {
		if u == nil || !g.command && (len(u.functions) == turnFunctions || u.weight+size > turnInstructions) {
			u = &turn{module: m}
			turns = append(turns, u)
		}
		u.functions, u.skip, u.weight = append(u.functions, i), append(u.skip, skips[i]...), u.weight+size
	}
	if g.command {
		g.cost += 2 * startingNS
	}
	if !g.command || len(failed) == 0 {
		g.turns = append(g.turns, turns...)
	}
}
