package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Turns times two sessions against each other.
//
// A machine's speed can halve from one tenth of a second to the next, so the
// sides alternate on pieces of work that take milliseconds, and each goes first
// as often as the other. Processors differ by as much, so both sides get the
// same one. A process also keeps a speed of its own, which no number of turns
// averages out. So the turns are grouped in parts, a round takes one part with
// new processes, and only whole rounds are independent.
type Turns struct {
	sides     [2]*session  // the base, and the head
	launchers [2]*launcher // of workers that have only the pipelines to time
	groups    []*turnGroup
	looks     int
	warned    sync.Once
}

// A turnGroup is the turns on one workload: of one command, or of all the `passes` pipelines at once.
type turnGroup struct {
	workload  string
	pipelines []string
	command   bool
	turns     []*turn // all of them, of which the parts may hold a sample
	parts     []*part
	steadier  steadier
	weight    int     // the instructions of the workload
	cost      float64 // the nanoseconds that all its turns are expected to take
}

// A part is the turns of one round.
type part struct {
	group   *turnGroup
	turns   []*turn
	scale   float64 // how many times its own work it stands for
	repeats int     // of each turn within a round
	planned int     // rounds before the first look

	mu     sync.Mutex
	rounds [][]turnTimes // like turns
}

// A turn is a piece of work that each side does once in a round.
type turn struct {
	module    *module
	functions []int           // unless it is a command's
	skip      []protocol.Pair // those that failed on either side
	weight    int
	spoiled   atomic.Bool // it failed in some round, and so counts in none
}

// turnTimes are nanoseconds, by side and pipeline.
type turnTimes [2][]int64

// A Timing is the CPU time of one workload under one pipeline.
type Timing struct {
	Workload, Pipeline string
	Base, Head         [][]int64 // nanoseconds, by part and round
	Scales             []float64 // how many times its own work each part stands for
	Share              float64   // of the workload's instructions that the parts cover
}

// Take takes the rounds that were planned, as many at once as the head has jobs. Each later call
// triples those of the given workloads, the heaviest parts first, but begins none after the deadline.
func (t *Turns) Take(ctx context.Context, deadline time.Time, workloads []string) error {
	const stage = "timing in turns"
	rounds, total := t.nextRounds(workloads)
	head, optional := t.sides[1], t.looks > 0
	t.looks++
	head.begin(stage, total)
	var begun atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	offset := rand.N(runtime.NumCPU()) // so that two gates on one machine do not crowd the same processors
	for lane := range t.lanes() {
		group.Go(func() error {
			for n := int(begun.Add(1)); n <= len(rounds) && (!optional || time.Now().Before(deadline)); n = int(begun.Add(1)) {
				r := rounds[n-1]
				r.processor = offset + lane
				if err := r.take(ctx, func() { head.advance(stage, 1, total) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (t *Turns) lanes() int { return min(len(t.sides[1].slots), runtime.NumCPU()) }

func (t *Turns) nextRounds(workloads []string) (rounds []round, turns int) {
	for _, g := range t.groups {
		if t.looks > 0 && !slices.Contains(workloads, g.workload) {
			continue
		}
		for _, p := range g.parts {
			for n := range max(p.planned, 2*len(p.rounds)) {
				rounds, turns = append(rounds, round{Turns: t, part: p, number: len(p.rounds) + n}), turns+len(p.turns)
			}
		}
	}
	share := func(r round) float64 {
		return r.part.scale * float64(weigh(r.part.turns)) / float64(r.part.group.weight)
	}
	slices.SortStableFunc(rounds, func(a, b round) int { return cmp.Compare(share(b), share(a)) })
	return rounds, turns
}

// A round is one pass over the turns of a part, on one processor.
type round struct {
	*Turns
	part              *part
	number, processor int
	pinned            bool
}

func (r round) take(ctx context.Context, advance func()) error {
	var own errgroup.Group // pinning lasts as long as its goroutine
	own.Go(func() error {
		r.pinned = process.Pin(r.processor)
		slots := [2]*slot{{launcher: r.launchers[0]}, {launcher: r.launchers[1]}}
		defer slots[0].stop()
		defer slots[1].stop()
		times := make([]turnTimes, len(r.part.turns))
		for i, u := range r.part.turns {
			var err error
			switch first := (i + r.number) % 2; {
			case u.spoiled.Load():
			case r.part.group.command:
				times[i], err = r.commandTurn(ctx, u, first)
			default:
				times[i], err = r.passesTurn(ctx, u, first, slots)
			}
			if err := r.excuse(u, err); err != nil {
				return err
			}
			advance()
		}
		r.part.mu.Lock()
		defer r.part.mu.Unlock()
		r.part.rounds = append(r.part.rounds, times)
		return nil
	})
	return own.Wait()
}

func (r round) passesTurn(ctx context.Context, u *turn, first int, slots [2]*slot) (sums turnTimes, err error) {
	pipelines := len(r.part.group.pipelines)
	sums = turnTimes{make([]int64, pipelines), make([]int64, pipelines)}
	for n := 0; n < r.part.repeats && err == nil; n++ {
		var times turnTimes
		times, err = r.part.group.steadier.take(func(try int) (turnTimes, error) {
			times := turnTimes{make([]int64, pipelines), make([]int64, pipelines)}
			work := func(side int) error { return u.timePasses(ctx, slots[side], times[side]) }
			return times, r.both((first+n+try)%2, u.weight > longTurn, work) // A B B A A B ...
		})
		for side := range sums {
			for p := range sums[side] {
				sums[side][p] += times[side][p]
			}
		}
	}
	for _, sum := range sums {
		for p := range sum {
			sum[p] /= int64(r.part.repeats)
		}
	}
	return sums, err
}

func (r round) commandTurn(ctx context.Context, u *turn, first int) (times turnTimes, err error) {
	err = r.both(first, true, func(side int) (err error) {
		c := r.sides[side].command(r.part.group.pipelines[0])
		c.Timeout *= sharingPatience
		times[side], err = u.timeCommand(ctx, c)
		return err
	})
	return times, err
}

// sharingPatience stretches the timeout of work that has half a processor.
const sharingPatience = 4

// both has each side do its work. A module or a large function cannot be cut
// small, so where it can, it starts both sides of such long work together on one
// processor, and the kernel has them alternate every few milliseconds.
func (r round) both(first int, long bool, work func(side int) error) error {
	if !long || !r.pinned {
		if err := work(first); err != nil {
			return err
		}
		return work(1 - first)
	}
	var together errgroup.Group
	for _, side := range [...]int{first, 1 - first} {
		together.Go(func() error {
			process.Pin(r.processor)
			return work(side)
		})
	}
	return together.Wait()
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

func (u *turn) timeCommand(ctx context.Context, c tool) ([]int64, error) {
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
		for pipeline, name := range g.pipelines {
			timing := Timing{Workload: g.workload, Pipeline: name}
			for _, p := range g.parts {
				if base, head, weight := p.sums(pipeline); weight > 0 {
					timing.Base, timing.Head, timing.Scales = append(timing.Base, base), append(timing.Head, head), append(timing.Scales, p.scale)
					timing.Share += float64(weight) / float64(g.weight)
				}
			}
			timings = append(timings, timing)
		}
	}
	return timings
}

// sums adds up the sound turns of each round, and their weights.
func (p *part) sums(pipeline int) (base, head []int64, weight int) {
	base, head = make([]int64, len(p.rounds)), make([]int64, len(p.rounds))
	for i, u := range p.turns {
		if u.spoiled.Load() {
			continue
		}
		weight += u.weight
		for round, times := range p.rounds {
			base[round] += times[i][0][pipeline]
			head[round] += times[i][1][pipeline]
		}
	}
	return base, head, weight
}
