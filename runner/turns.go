package runner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Turns times two sessions against each other.
//
// A machine's speed wanders by tens of percent from one second to the next, so
// the sides alternate on pieces of work that take milliseconds, and each goes
// first as often as the other. Processors differ by as much, so both sides get
// the same one. A process also keeps a speed of its own, which no
// number of turns averages out. So the turns come in rounds, each over the same
// work and with new processes, and only whole rounds are independent.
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
	repeats   int     // of each turn within a round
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
	var begun atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	offset := rand.N(runtime.NumCPU()) // so that two gates on one machine do not crowd the same processors
	for lane := range min(len(head.slots), runtime.NumCPU()) {
		group.Go(func() error {
			for n := int(begun.Add(1)); n <= rounds; n = int(begun.Add(1)) {
				r := round{Turns: t, number: t.rounds + n - 1, processor: offset + lane}
				if err := r.take(ctx, func() { head.advance(stage, 1, total) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	t.rounds += rounds
	return err
}

// A round is one pass over all the turns, on one processor.
type round struct {
	*Turns
	number, processor int
}

func (r round) take(ctx context.Context, advance func()) error {
	var own errgroup.Group // pinning lasts as long as its goroutine
	own.Go(func() error {
		pinned := host.Pin(r.processor)
		slots := [2]*slot{{launcher: r.launchers[0]}, {launcher: r.launchers[1]}}
		defer slots[0].stop()
		defer slots[1].stop()
		for _, g := range r.groups {
			for i, u := range g.turns {
				var err error
				switch first := (i + r.number) % 2; {
				case u.spoiled.Load():
				case g.command:
					err = r.commandTurn(ctx, g, u, first, pinned)
				default:
					err = r.passesTurn(ctx, g, u, first, slots)
				}
				if err := r.excuse(u, err); err != nil {
					return err
				}
				advance()
			}
		}
		return nil
	})
	return own.Wait()
}

func (r round) passesTurn(ctx context.Context, g *turnGroup, u *turn, first int, slots [2]*slot) error {
	sums := [2][]int64{make([]int64, len(g.pipelines)), make([]int64, len(g.pipelines))}
	for n := range 2 * g.repeats {
		side := (first + (n+1)/2) % 2 // A B B A A B ...
		if err := u.timePasses(ctx, slots[side], sums[side]); err != nil {
			return err
		}
	}
	for _, sum := range sums {
		for p := range sum {
			sum[p] /= int64(g.repeats)
		}
	}
	u.times[r.number] = sums
	return nil
}

// commandTurn cannot cut a module small. So where it can, it starts both sides
// on one processor, and the kernel has them alternate every few milliseconds.
func (r round) commandTurn(ctx context.Context, g *turnGroup, u *turn, first int, pinned bool) error {
	var both errgroup.Group
	if !pinned {
		both.SetLimit(1)
	}
	for _, side := range [...]int{first, 1 - first} {
		both.Go(func() (err error) {
			host.Pin(r.processor)
			c := r.sides[side].command(g.pipelines[0])
			c.Timeout *= 4 // it has half a processor
			u.times[r.number][side], err = u.timeCommand(ctx, c)
			return err
		})
	}
	return both.Wait()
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

// timePasses adds to the time of each pipeline.
func (u *turn) timePasses(ctx context.Context, sl *slot, times []int64) error {
	reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpTime, Module: u.module.file, Functions: u.functions, Skip: u.skip})
	if err != nil {
		return err
	} else if len(reply.Outputs) != len(times) {
		return client.ErrBadReply
	}
	for i, output := range reply.Outputs {
		for _, r := range output.Results {
			if times[i] += r.CompileNS; r.Failure != nil {
				return fmt.Errorf("%w: %s", errSpoiled, r.Failure.Message)
			}
		}
	}
	return nil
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
