// Package turns sets two builds against each other on a noisy metric, such as time.
//
// A machine's speed can halve from one tenth of a second to the next, so the
// sides alternate on turns of work that take milliseconds, and each goes first
// as often as the other. Processors differ by as much, so both sides get the
// same one. A process also keeps a speed of its own, which no number of turns
// averages out. So the turns are grouped in parts, a round takes one part with
// new processes, and only whole rounds are independent.
//
// What is read round a turn is up to an [engine.Meter].
package turns

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

// Turns are those that two sides take.
type Turns struct {
	groups []*group
	jobs   int
	log    *progress.Log
	warned sync.Once
}

// A group is the turns for one metric on one workload, under the pipelines that one engine runs on each side.
type group struct {
	metric       metric.Metric
	workload     string
	engines      [2]engine.Metered // the base's, and the head's
	series       [][2]store.Series // one pair for each pipeline
	wholeModules bool

	turns   []*turn // all of them, of which the parts may hold a sample
	parts   []*part
	retaker retaker

	weight int     // the instructions of the workload
	cost   float64 // the nanoseconds that all its turns are expected to take
}

// A part is the turns of one round.
type part struct {
	group   *group
	turns   []*turn
	scale   float64 // how many times its own work it stands for
	repeats int     // of each turn within a round
	planned int     // rounds before the first look

	mu     sync.Mutex
	rounds [][]readings // like turns
}

// A turn is work that each side does once in a round.
type turn struct {
	engine.Work
	weight int
	excess float64     // the share of the time of a series that it gained in the measured runs, if it is a suspect
	failed atomic.Bool // in some round, and so it counts in none
}

// readings are those of the meters, by side and pipeline.
type readings [2][]int64

// Take takes the rounds that were planned, as many at once as there are jobs.
func (t *Turns) Take(ctx context.Context) error { return t.take(ctx, nil, time.Time{}) }

// TakeMore triples the rounds that are wanted, the heaviest parts first, but begins none
// after the deadline. It reports whether it began any.
func (t *Turns) TakeMore(ctx context.Context, deadline time.Time, wanted func(key metric.Key, workload string) bool) (bool, error) {
	if time.Now().After(deadline) || !slices.ContainsFunc(t.groups, func(g *group) bool { return wanted(g.metric.Key, g.workload) }) {
		return false, nil
	}
	return true, t.take(ctx, wanted, deadline)
}

func (t *Turns) take(ctx context.Context, wanted func(metric.Key, string) bool, deadline time.Time) error {
	const stage = "timing in turns"
	rounds, total := t.nextRounds(wanted)
	t.log.Begin(stage, total)

	var begun atomic.Int64
	jobs, ctx := errgroup.WithContext(ctx)
	offset := rand.N(runtime.NumCPU()) // so that two gates on one machine do not crowd the same processors
	for job := range t.jobs {
		jobs.Go(func() error {
			for deadline.IsZero() || time.Now().Before(deadline) {
				next := int(begun.Add(1)) - 1
				if next >= len(rounds) {
					break
				}
				r := rounds[next]
				r.processor = offset + job
				if err := r.take(ctx, func() { t.log.Advance(stage, 1, total) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return jobs.Wait()
}

// nextRounds returns those of the groups that are wanted, or of all for nil, and how many turns they have.
func (t *Turns) nextRounds(wanted func(metric.Key, string) bool) (rounds []round, turns int) {
	for _, g := range t.groups {
		if wanted != nil && !wanted(g.metric.Key, g.workload) {
			continue
		}
		for _, p := range g.parts {
			for n := range max(p.planned, 2*len(p.rounds)) {
				rounds = append(rounds, round{Turns: t, part: p, number: len(p.rounds) + n})
				turns += len(p.turns)
			}
		}
	}
	share := func(r round) float64 {
		return r.part.scale * float64(weigh(r.part.turns)) / float64(r.part.group.weight)
	}
	slices.SortStableFunc(rounds, func(a, b round) int { return cmp.Compare(share(b), share(a)) })
	return rounds, turns
}

// A Series is the readings of one metric on one workload under one of the head's pipelines.
type Series struct {
	Metric             metric.Key
	Workload, Pipeline string
	Base, Head         [][]int64      // by part and round
	Scales             []float64      // how many times its own work each part stands for
	Share              float64        // of the workload's instructions that the parts cover
	Lost               float64        // the share that work which failed in its turn stands for, or had gained in the measured runs
	Modules            []store.Growth // the means of what was timed of each
}

// Readings returns all the rounds so far.
func (t *Turns) Readings() (all []Series) {
	for _, g := range t.groups {
		for pipeline, pair := range g.series {
			s := Series{Metric: g.metric.Key, Workload: g.workload, Pipeline: pair[1].Pipeline}
			s.Modules, s.Lost = g.modules(pipeline), g.lost()
			for _, p := range g.parts {
				base, head, weight := p.totals(pipeline)
				if weight == 0 {
					continue
				}
				s.Base = append(s.Base, base)
				s.Head = append(s.Head, head)
				s.Scales = append(s.Scales, p.scale)
				s.Share += float64(weight) / float64(g.weight)
			}
			all = append(all, s)
		}
	}
	return all
}

// totals combines the turns of each round that never failed, and adds up their weights.
func (p *part) totals(pipeline int) (base, head []int64, weight int) {
	base, head = make([]int64, len(p.rounds)), make([]int64, len(p.rounds))
	for i, u := range p.turns {
		if u.failed.Load() {
			continue
		}
		weight += u.weight
		for round, all := range p.rounds {
			base[round] = p.group.metric.Combine(base[round], all[i][0][pipeline])
			head[round] = p.group.metric.Combine(head[round], all[i][1][pipeline])
		}
	}
	return base, head, weight
}

func (g *group) lost() (share float64) {
	for _, p := range g.parts {
		for _, u := range p.turns {
			if u.failed.Load() {
				share += max(p.scale*float64(u.weight)/float64(g.weight), u.excess)
			}
		}
	}
	return share
}

func (g *group) modules(pipeline int) (costs []store.Growth) {
	places := map[*engine.Module]int{}
	for _, p := range g.parts {
		for i, u := range p.turns {
			if u.Module == nil || u.failed.Load() {
				continue
			}
			if _, seen := places[u.Module]; !seen {
				places[u.Module] = len(costs)
				costs = append(costs, store.Growth{Name: u.Module.Name})
			}
			for _, all := range p.rounds {
				costs[places[u.Module]].Base += all[i][0][pipeline] / int64(len(p.rounds))
				costs[places[u.Module]].Head += all[i][1][pipeline] / int64(len(p.rounds))
			}
		}
	}
	return costs
}
