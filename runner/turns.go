package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Turns times two sessions against each other.
//
// A machine's speed wanders by tens of percent from one second to the next, so
// the sides alternate on pieces of work that take milliseconds, and each goes
// first as often as the other. A process also keeps a speed of its own, which
// no number of turns averages out. So the turns come in rounds, each over the
// same work and with new processes, and only whole rounds are independent.
type Turns struct {
	sides     [2]*session  // the base, and the head
	launchers [2]*launcher // of workers that have only the pipelines to time
	groups    []*turnGroup
	rounds    int
	warned    sync.Once
}

// A turnGroup is the turns on one workload: of one command, or of all the `passes` pipelines at once.
type turnGroup struct {
	workload  string
	pipelines []string
	command   bool
	turns     []*turn
	weight    int     // the instructions of the workload
	cost      float64 // the nanoseconds that a round over all of it is expected to take
}

// A turn is a piece of work that each side does once in a round.
type turn struct {
	module    *module
	functions []int           // unless it is a command's
	skip      []protocol.Pair // those that failed on either side
	weight    int

	times   [][2][]int64 // by round, side and pipeline
	spoiled atomic.Bool  // it failed in some round, and so counts in none
}

// A Timing is the CPU time of one workload under one pipeline, in each round.
type Timing struct {
	Workload, Pipeline string
	Base, Head         []int64 // nanoseconds
	Share              float64 // of the workload's instructions that a round covers
}

// Take takes more rounds, as many at once as the head has jobs.
func (t *Turns) Take(ctx context.Context, rounds int) error {
	const stage = "timing in turns"
	head, total := t.sides[1], 0
	for _, g := range t.groups {
		for _, u := range g.turns {
			u.times, total = append(u.times, make([][2][]int64, rounds)...), total+rounds
		}
	}
	head.begin(stage, total)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(len(head.slots))
	for round := range rounds {
		group.Go(func() error { return t.round(ctx, t.rounds+round, func() { head.advance(stage, 1, total) }) })
	}
	err := group.Wait()
	t.rounds += rounds
	return err
}

func (t *Turns) round(ctx context.Context, round int, advance func()) error {
	slots := [2]*slot{{launcher: t.launchers[0]}, {launcher: t.launchers[1]}}
	defer slots[0].stop()
	defer slots[1].stop()
	for _, g := range t.groups {
		for i, u := range g.turns {
			first := (i + round) % 2
			for _, side := range [...]int{first, 1 - first} {
				if u.spoiled.Load() {
					break
				}
				var err error
				if g.command {
					u.times[round][side], err = u.timeCommand(ctx, t.sides[side].command(g.pipelines[0]))
				} else {
					u.times[round][side], err = u.timePasses(ctx, slots[side], len(g.pipelines))
				}
				if err := t.excuse(u, err); err != nil {
					return err
				}
			}
			advance()
		}
	}
	return nil
}

var errSpoiled = errors.New("it failed while it was timed")

// excuse leaves out a turn on which the optimiser failed, though it did not when it was measured.
func (t *Turns) excuse(u *turn, err error) error {
	if _, died := errors.AsType[*client.Death](err); !died && !errors.Is(err, errSpoiled) {
		return err
	}
	u.spoiled.Store(true)
	t.warned.Do(func() { t.sides[1].warnf("work on %s is left out of the times: %v", u.module.name, err) })
	return nil
}

func (u *turn) timePasses(ctx context.Context, sl *slot, pipelines int) ([]int64, error) {
	reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpTime, Module: u.module.file, Functions: u.functions, Skip: u.skip})
	if err != nil {
		return nil, err
	} else if len(reply.Outputs) != pipelines {
		return nil, client.ErrBadReply
	}
	times := make([]int64, pipelines)
	for i, output := range reply.Outputs {
		for _, r := range output.Results {
			if times[i] += r.CompileNS; r.Failure != nil {
				return nil, fmt.Errorf("%w: %s", errSpoiled, r.Failure.Message)
			}
		}
	}
	return times, nil
}

func (u *turn) timeCommand(ctx context.Context, c Command) ([]int64, error) {
	scratch, err := command.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	ended, err := c.invoke(ctx, scratch, u.module.file, protocol.Exec{})
	if err == nil && ended.Failure != "" {
		err = fmt.Errorf("%w: %s", errSpoiled, ended.Message())
	}
	return []int64{ended.CPUNS}, err
}

// Timings returns all the rounds so far.
func (t *Turns) Timings() (timings []Timing) {
	for _, g := range t.groups {
		sound := slices.DeleteFunc(slices.Clone(g.turns), func(u *turn) bool { return u.spoiled.Load() })
		for p, pipeline := range g.pipelines {
			timing := Timing{Workload: g.workload, Pipeline: pipeline, Base: make([]int64, t.rounds), Head: make([]int64, t.rounds)}
			weight := 0
			for _, u := range sound {
				weight += u.weight
				for round, times := range u.times {
					timing.Base[round] += times[0][p]
					timing.Head[round] += times[1][p]
				}
			}
			timing.Share = float64(weight) / float64(g.weight)
			timings = append(timings, timing)
		}
	}
	return timings
}
