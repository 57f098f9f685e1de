package turns

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/engine"
)

// A round is one pass over the turns of a part, on one processor.
type round struct {
	*Turns
	part              *part
	number, processor int

	pinned bool
	meters [2]engine.Meter
}

func (r round) take(ctx context.Context, advance func()) error {
	var own errgroup.Group // pinning lasts as long as its goroutine
	own.Go(func() error {
		g := r.part.group
		if g.metric.Unit == metric.Nanoseconds { // with one processor, a program with threads would need less memory
			r.pinned = process.Pin(r.processor)
		}
		for side, e := range g.engines {
			r.meters[side] = e.NewMeter(g.metric.Key, g.pipelines(side))
			defer r.meters[side].Close()
		}

		all := make([]readings, len(r.part.turns))
		for i, u := range r.part.turns {
			var err error
			if !u.failed.Load() {
				all[i], err = r.turn(ctx, u, (i+r.number)%2)
			}
			if err := r.excuse(u, err); err != nil {
				return err
			}
			advance()
		}
		r.part.mu.Lock()
		defer r.part.mu.Unlock()
		r.part.rounds = append(r.part.rounds, all)
		return nil
	})
	return own.Wait()
}

// turn returns the mean of the part's repeats. first is the side that begins.
func (r round) turn(ctx context.Context, u *turn, first int) (readings, error) {
	g := r.part.group
	if g.wholeModules {
		return r.both(ctx, u, first)
	}
	means := readings{make([]int64, len(g.series)), make([]int64, len(g.series))}
	for n := range r.part.repeats {
		taken, err := g.retaker.take(func(try int) (readings, error) {
			return r.both(ctx, u, (first+n+try)%2) // A B B A A B ...
		})
		if err != nil {
			return means, err
		}
		for side := range means {
			for p := range means[side] {
				means[side][p] += taken[side][p]
			}
		}
	}
	for side := range means {
		for p := range means[side] {
			means[side][p] /= int64(r.part.repeats)
		}
	}
	return means, nil
}

// both has each side do the work. A module or a large function cannot be cut
// small, so where it can, it starts both sides of such long work together on one
// processor, and the kernel has them alternate every few milliseconds.
func (r round) both(ctx context.Context, u *turn, first int) (taken readings, err error) {
	read := func(side int) (err error) {
		taken[side], err = r.meters[side].Read(ctx, u.Work)
		return err
	}
	long := r.part.group.wholeModules || u.weight > longTurn
	if !long || !r.pinned {
		if err := read(first); err != nil {
			return taken, err
		}
		err = read(1 - first)
		return taken, err
	}
	var together errgroup.Group
	for _, side := range [...]int{first, 1 - first} {
		together.Go(func() error {
			process.Pin(r.processor)
			return read(side)
		})
	}
	err = together.Wait()
	return taken, err
}

// excuse leaves out a turn on which the optimiser failed, though it did not when it was measured.
func (t *Turns) excuse(u *turn, err error) error {
	if !errors.Is(err, engine.ErrFailed) {
		return err
	}
	u.failed.Store(true)
	t.warned.Do(func() { t.log.Warnf("some work is left out of the times, since %v", err) })
	return nil
}
