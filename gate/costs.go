package gate

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/turns"
	"github.com/optbench/optbench/store"
)

// overtime is how many times its budget a gate may take, to rule out a large slowdown.
const overtime = 4

// takeTurns sets the head against each baseline that limits a noisy metric.
// Both sides' programs must be as they were built, from before the turns until after them.
func (t *tracker) takeTurns(ctx context.Context, v report.Verdict, head side, baselines []*baseline, cfg *config.Config) error {
	for i, b := range baselines {
		if len(b.Noisy()) == 0 {
			continue
		}
		change, err := changed(ctx, head, b.side)
		if err == nil && change == "" {
			err = t.takeTurnsAgainst(ctx, v, head, i, b, cfg.Gate)
		}
		if err == nil && change == "" {
			err = settle(ctx, v, i, [2]*runner.Session{b.side.session, head.session}, cfg)
		}
		if err == nil && change == "" {
			change, err = changed(ctx, head, b.side)
		}
		if err != nil {
			return err
		}
		if change != "" {
			v.SetTurns(i, nil)
			v.Obstacles = append(v.Obstacles, fmt.Sprintf("the sides could not take turns, since %s; if a build did that, %s", change, buildInPlace))
		}
	}
	return nil
}

// takeTurnsAgainst triples the rounds while a limit lies within an interval, as far as the budget goes.
func (t *tracker) takeTurnsAgainst(ctx context.Context, v report.Verdict, head side, index int, b *baseline, g config.Gate) error {
	budget := time.Duration(g.TimeBudget)
	taken, err := head.session.PlanTurns(ctx, t.db, b.side.session, turns.Options{
		Pairs: v.Pairs(index), Metrics: b.Noisy(), Rounds: g.Rounds,
		Budget: budget * 3 / 4, // which leaves room for error, or a second look
	})
	if err != nil {
		return err
	}
	began := time.Now()
	err = taken.Take(ctx)
	deadline, lastDeadline := began.Add(budget), began.Add(overtime*max(budget, time.Since(began)))

	undecided := func(key metric.Key, workload string) bool { return v.Undecided(index, key, workload) }
	wideOpen := func(key metric.Key, workload string) bool { return v.WideOpen(index, key, workload) }
	for look, more := 1, true; err == nil && more; look++ {
		var readings []report.Turns
		for _, series := range taken.Readings() {
			readings = append(readings, report.Turns(series))
		}
		v.SetTurns(index, readings)
		if look == report.Looks {
			break
		}
		if more, err = taken.TakeMore(ctx, lastDeadline, wideOpen); err == nil && !more {
			more, err = taken.TakeMore(ctx, deadline, undecided)
		}
	}
	return err
}

// settle has valgrind count the work whose time stays undecided, if the runs have no counts.
func settle(ctx context.Context, v report.Verdict, index int, sides [2]*runner.Session, cfg *config.Config) error {
	unsettled := v.Unsettled(index)
	if len(unsettled) == 0 || !sides[1].HasValgrind(ctx) {
		return nil
	}
	budget := time.Duration(min(cfg.CountBudget, cfg.Gate.TimeBudget))
	counters := [2]*counter{{session: sides[0], budget: budget}, {session: sides[1], budget: budget}}
	for _, cost := range unsettled {
		var counts [2][]store.Count
		var both errgroup.Group
		if sides[0] == sides[1] {
			counters[1] = counters[0]
			both.SetLimit(1)
		}
		for side, c := range counters {
			both.Go(func() (err error) {
				counts[side], err = c.count(ctx, cost.Metric, cost.Pair[side])
				return err
			})
		}
		if err := both.Wait(); err != nil {
			return err
		}
		v.SetCounts(index, cost, counts[0], counts[1])
	}
	return nil
}

// A counter counts for one side. An engine counts all its pipelines at once, so it keeps what it has.
type counter struct {
	session *runner.Session
	budget  time.Duration
	known   map[[2]string][]store.Count // by workload and pipeline
}

func (c *counter) count(ctx context.Context, key metric.Key, series store.Series) ([]store.Count, error) {
	if key.Metric().Source == metric.Program {
		const slowerUnderValgrind = 30
		if slowerUnderValgrind*time.Duration(series.Totals[key].Value) > c.budget {
			return nil, nil
		}
		executed, err := c.session.CountProgram(ctx, series)
		if executed == nil {
			return nil, err
		}
		return []store.Count{{Executed: *executed}}, err
	}
	if counts, known := c.known[[2]string{series.Workload, series.Pipeline}]; known {
		return counts, nil
	}
	byPipeline, err := c.session.CountNow(ctx, series, c.budget)
	if c.known == nil {
		c.known = map[[2]string][]store.Count{}
	}
	for pipeline, counts := range byPipeline {
		c.known[[2]string{series.Workload, pipeline}] = counts
	}
	return byPipeline[series.Pipeline], err
}

// traceSlowdowns finds and stores the causes of the first few costs that fail. It builds a baseline for that if it must.
func (t *tracker) traceSlowdowns(ctx context.Context, v report.Verdict, head side, baselines []*baseline) error {
	const atLeast, allowance = 1, 20 * time.Second
	traced, began := 0, time.Now()
	for i, b := range baselines {
		for _, cost := range v.Slower(i) {
			found := store.Slowdown{Metric: cost.Metric, Modules: store.Largest(cost.Modules)}
			if traced++; traced <= atLeast || time.Since(began) < allowance {
				closer, err := t.traceSlowdown(ctx, head, b, cost)
				if ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil { // the finding stands without its cause
					t.log.Warnf("no cause was found for the growth of %s: %v", cost.Metric, err)
				} else {
					found = closer
				}
			}
			v.SetSlowdown(cost, found)
			if err := t.db.PutSlowdown(ctx, cost.Pair[0], cost.Pair[1], found); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tracker) traceSlowdown(ctx context.Context, head side, b *baseline, cost report.Cost) (store.Slowdown, error) {
	base, err := t.earlierSession(ctx, head, b, "the base is needed to find what got slower")
	if err != nil {
		return store.Slowdown{}, err
	} else if base == nil {
		return store.Slowdown{}, fmt.Errorf("the programs of a side were replaced; %s", buildInPlace)
	}
	t.say("looking for what got slower in %s / %s", cost.Pair[1].Workload, cost.Pair[1].Pipeline)
	return head.session.FindSlowdown(ctx, t.db, base, cost.Pair, cost.Metric, cost.Modules)
}
