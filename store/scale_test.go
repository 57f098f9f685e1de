//go:build cgo

package store

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/metric"
)

var historyRuns = flag.Int("history", 1000, "runs in the long history of BenchmarkHistory; each takes about 3 MB of disk")

// A corpus is synthetic results in the shape of the default run: 27,400 functions under four pipelines.
type corpus struct {
	random  *rand.Rand
	run     Run
	batches []Batch
}

func newCorpus() *corpus {
	const modules, functions = 274, 100
	c := &corpus{random: rand.New(rand.NewPCG(1, 2)), run: smallRun()}
	c.run.Pipelines = []Pipeline{{Name: "O0"}, {Name: "O1", Definition: "1"}, {Name: "O2", Definition: "2"}, {Name: "managed", Definition: "3"}}
	for m := range modules {
		for _, p := range c.run.Pipelines {
			b := Batch{Workload: "w", Pipeline: p.Name}
			for f := range functions {
				r := okResult(fmt.Sprintf("(*some/package%d.Receiver).Method%d", m, f), 70)
				r.Module, r.InputHash, r.Values = fmt.Sprint("some/package", m), c.random.Uint64(), fullResult().Values
				b.Results = append(b.Results, r)
			}
			for step := range 20 {
				b.Passes = append(b.Passes, PassTotal{step, "pass" + strconv.Itoa(step), 100, 50, 1e5, 200})
				b.Sizes = append(b.Sizes, SizeTotal{"pass" + strconv.Itoa(step), m % 16, 100, 7000, 1e5})
				b.Rewrites = append(b.Rewrites, RewriteTotal{"combine", fmt.Sprint("some-rewrite-", (m+step)%200), 9})
			}
			c.batches = append(c.batches, b)
		}
	}
	c.commit(1)
	return c
}

// commit changes every time, and a share of the outputs, each with a trace in which half of 20 passes act.
func (c *corpus) commit(share float64) {
	for i := range c.batches {
		b := &c.batches[i]
		b.Traces, b.Listings = nil, nil
		for j := range b.Results {
			r := &b.Results[j]
			r.Values[metric.CompileTime] = 40_000 + c.random.Int64N(1e6)
			if c.random.Float64() >= share {
				continue
			}
			r.OutputHash = c.random.Uint64()
			trace := Trace{TraceKey: TraceKey{r.InputHash, r.OutputHash}, Steps: make([]TraceStep, 20), Route: c.random.Uint32()}
			for step := range trace.Steps {
				trace.Steps[step] = TraceStep{step, r.OutputHash + uint64(9-step/2), 200}
			}
			if b.Traces = append(b.Traces, trace); share < 1 {
				var text []byte // that packs to about 600 bytes, as that of a changed function of Go's library does
				for range 70 {
					text = fmt.Appendf(text, "%016x", c.random.Uint64())
				}
				b.Listings = append(b.Listings, Listing{r.OutputHash, string(text)})
			}
		}
	}
}

func (c *corpus) store(tb testing.TB, s *Store) int64 {
	tb.Helper()
	w, err := s.Begin(tb.Context(), c.run)
	must(tb, err)
	for _, b := range c.batches {
		keys := make([]TraceKey, len(b.Results))
		for i, r := range b.Results {
			keys[i] = TraceKey{r.InputHash, r.OutputHash}
		}
		_, err := w.Routes(tb.Context(), b.Pipeline, keys)
		must(tb, errors.Join(err, w.Add(tb.Context(), b)))
	}
	must(tb, w.Finish(tb.Context()))
	return w.RunID()
}

// age grows every table as one more commit would, several times faster: only
// the changed results go through a writer, and SQLite copies the other samples.
func (c *corpus) age(tb testing.TB, s *Store) int64 {
	tb.Helper()
	c.commit(0.01)
	changes := corpus{run: c.run}
	for _, b := range c.batches {
		b.Results = slices.DeleteFunc(slices.Clone(b.Results), func(r Result) bool {
			return !slices.ContainsFunc(b.Traces, func(t Trace) bool { return t.Input == r.InputHash })
		})
		changes.batches = append(changes.batches, b)
	}
	run := changes.store(tb, s)
	_, err := s.db.Exec(`INSERT OR IGNORE INTO sample SELECT new.id, outcome_id, compile_ns, part
		FROM series AS new CROSS JOIN series AS old USING (pipeline) CROSS JOIN sample ON series_id = old.id
		WHERE new.run_id = ? AND old.run_id = 1`, run)
	must(tb, err)
	return run
}

func size(tb testing.TB, s *Store) (bytes int64) {
	tb.Helper()
	must(tb, s.db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&bytes))
	return bytes
}

func TestARunWithFewChangesIsSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("stores 220,000 results")
	}
	s, c := newStore(t), newCorpus()
	c.store(t, s)
	first := size(t, s)
	c.commit(0.01)
	c.store(t, s)
	added := size(t, s) - first
	t.Logf("the first run takes %d bytes, and the second %d", first, added)
	if added > 3_000_000 {
		t.Error("the second is over 3 MB")
	}
}

func BenchmarkFirstRun(b *testing.B) {
	c := newCorpus()
	for b.Loop() {
		c.store(b, newStore(b))
	}
}

// A history is a database, with the state of the corpus at its latest run.
type history struct {
	*corpus
	db    *Store
	last  int64
	times [3][]float64 // in seconds, of storing, loading and pairing
}

func newHistory(b *testing.B, runs int) *history {
	h := &history{corpus: newCorpus(), db: newStore(b)}
	for h.last = h.store(b, h.db); h.last < int64(runs); {
		h.last = h.age(b, h.db)
	}
	h.last = h.store(b, h.db) // an aged run is not whole
	return h
}

// turn stores one more run, loads it, and pairs it with the one before.
func (h *history) turn(b *testing.B) {
	base, err := h.db.Series(b.Context(), h.last)
	must(b, err)
	h.commit(0.01)
	start := time.Now()
	lap := func(work int) {
		h.times[work], start = append(h.times[work], time.Since(start).Seconds()), time.Now()
	}
	h.last = h.store(b, h.db)
	lap(0)
	head, err := h.db.Series(b.Context(), h.last)
	must(b, err)
	for _, series := range head {
		must(b, h.db.EachResult(b.Context(), series, func(Result) error { return nil }))
	}
	lap(1)
	for i := range head {
		for _, err := range h.db.ResultsNotIn(b.Context(), head[i], base[i]) {
			must(b, err)
		}
		must(b, h.db.EachSharedTime(b.Context(), base[i], head[i], func(_, _ int64) {}))
	}
	lap(2)
}

// BenchmarkHistory has a history of 10 runs and a long one take turns. It gives the median
// times in the long one, and the median of their ratios to those in the short one.
func BenchmarkHistory(b *testing.B) {
	short, long := newHistory(b, 10), newHistory(b, *historyRuns)
	shortBytes, longBytes := size(b, short.db), size(b, long.db)
	for order := []*history{short, long}; b.Loop(); slices.Reverse(order) {
		order[0].turn(b)
		order[1].turn(b)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for work, name := range []string{"store", "load", "pair"} {
		ratios := slices.Clone(long.times[work])
		for i := range ratios {
			ratios[i] /= short.times[work][i]
		}
		b.ReportMetric(median(long.times[work]), name+"-s")
		b.ReportMetric(median(ratios), name+"-ratio")
	}
	b.ReportMetric(float64(size(b, short.db)-shortBytes)/1e6/float64(b.N), "short-MB/run")
	b.ReportMetric(float64(size(b, long.db)-longBytes)/1e6/float64(b.N), "long-MB/run")
}
