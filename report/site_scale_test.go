//go:build cgo

package report

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

var (
	longRuns     = flag.Int("runs", 1000, "runs in the history of BenchmarkLongHistory")
	detailedRuns = flag.Int("detailed", 50, "of those, how many have the result of every function")
)

// defaultShape is synthetic results in the shape of the default run: a large workload and two small ones, under four pipelines.
type defaultShape struct {
	random    *rand.Rand
	batches   []store.Batch
	pipelines []store.Pipeline
}

var defaultWorkloads = []struct {
	name      string
	functions int
}{{"large", 26_700}, {"small", 160}, {"middling", 500}}

func newDefaultShape() *defaultShape {
	d := &defaultShape{random: rand.New(rand.NewPCG(1, 2))}
	var steps []string
	for i := range 60 {
		steps = append(steps, fmt.Sprint("pass-", i%37))
	}
	d.pipelines = []store.Pipeline{{Name: "O0"}, {Name: "O1", Steps: steps[:4]}, {Name: "O2", Steps: steps[:30]}, {Name: "managed", Steps: steps}}
	for _, w := range defaultWorkloads {
		for p, pipeline := range d.pipelines {
			b := store.Batch{Workload: w.name, Pipeline: pipeline.Name}
			for i := range w.functions {
				r := ok(fmt.Sprintf("(*example.org/package%d.Receiver).Method%d", i/100, i), int64(40+i%100-10*p))
				r.Module, r.InputHash, r.OutputHash = fmt.Sprint("example.org/package", i/100), uint64(w.functions<<20+i), d.random.Uint64()
				b.Results = append(b.Results, r)
			}
			for step, pass := range pipeline.Steps {
				b.Passes = append(b.Passes, store.PassTotal{Step: step, Pass: pass, Runs: int64(w.functions), NS: 1e8, Removed: 1e4})
				for rewrite := range 8 {
					b.Rewrites = append(b.Rewrites, store.RewriteTotal{Pass: pass, Rewrite: fmt.Sprint("rewrite-", rewrite), Count: 1000})
				}
			}
			d.batches = append(d.batches, b)
		}
	}
	return d
}

// commit changes 2% of the outputs of O2 and managed, and returns the batches.
func (d *defaultShape) commit() []store.Batch {
	for i := range d.batches {
		if i%len(d.pipelines) >= 2 {
			d.change(&d.batches[i])
		}
	}
	return d.batches
}

// change gives a batch the text and trace of each changed output, before and after.
func (d *defaultShape) change(b *store.Batch) {
	b.Listings, b.Traces = nil, nil
	keep := func(r *store.Result) {
		var text strings.Builder
		text.WriteString("define void @(ptr %0) {\n")
		for i := range r.Values[metric.Instructions] {
			fmt.Fprintf(&text, "  %%%d = getelementptr inbounds i8, ptr %%%d, i64 %d\n", i+1, i, uint64(i)+uint64(i%16/15)*(r.OutputHash%9))
		}
		b.Listings = append(b.Listings, store.Listing{Hash: r.OutputHash, Text: text.String()})
		b.Traces = append(b.Traces, store.Trace{
			TraceKey: store.TraceKey{Input: r.InputHash, Output: r.OutputHash}, Steps: []store.TraceStep{{Step: 3, Hash: r.OutputHash}},
		})
	}
	for range len(b.Results) / 50 {
		r := &b.Results[d.random.IntN(len(b.Results))]
		keep(r)
		instructions := max(1, r.Values[metric.Instructions]+d.random.Int64N(15)-5)
		r.Values[metric.Instructions], r.Values[metric.CodeBytes] = instructions, 4*instructions
		r.OutputHash = d.random.Uint64()
		keep(r)
	}
}

// totals returns batches of one result each, which add up to about what whole ones would.
func (d *defaultShape) totals(age int) (batches []store.Batch) {
	for i, b := range d.batches {
		p, n := i%len(d.pipelines), len(b.Results)
		b.Results = []store.Result{ok("all", int64(n*(89-10*p)+age/50*n/9*p))}
		b.Results[0].Values[metric.CompileTime] += d.random.Int64N(6e7) + int64(age/300)*2e8
		batches = append(batches, b)
	}
	return batches
}

func longHistory(b *testing.B) *store.Store {
	path := filepath.Join(b.TempDir(), store.FileName)
	db, err := store.Open(b.Context(), path)
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	shape, pruned := newDefaultShape(), *longRuns-*detailedRuns
	for i := range *longRuns {
		run := runAt(i)
		run.Workloads, run.Pipelines = nil, shape.pipelines
		for _, w := range defaultWorkloads {
			run.Workloads = append(run.Workloads, store.Workload{Name: w.name, Kind: "generate", Synthetic: true})
		}
		w, err := db.Begin(b.Context(), run)
		must(b, err)
		batches := shape.totals(pruned - i)
		if i >= pruned {
			batches = shape.commit()
		}
		for _, batch := range batches {
			must(b, w.Add(b.Context(), batch))
		}
		must(b, w.Finish(b.Context()))
	}
	tables, err := sql.Open("sqlite3", path)
	must(b, err)
	_, err = tables.Exec(`DELETE FROM sample WHERE series_id IN (SELECT id FROM series WHERE run_id <= ?);
		UPDATE run SET pruned = 1 WHERE id <= ?`, pruned, pruned)
	must(b, err)
	must(b, tables.Close())
	return db
}

// BenchmarkLongHistory times a whole site, the site that a run brings up to date, and the opening of the first page.
func BenchmarkLongHistory(b *testing.B) {
	db, dir := longHistory(b), b.TempDir()
	if *samples != "" {
		dir = filepath.Join(*samples, "long")
	}
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			writeSite(b, db, dir, SiteOptions{})
		}
		size, latest := 0, 0
		for name, content := range files(b, dir) {
			size += len(content)
			if strings.HasPrefix(name, fmt.Sprintf("compare-%d-%d/", *longRuns-1, *longRuns)) {
				latest += len(content)
			}
		}
		b.ReportMetric(float64(size)/1e6, "MB")
		b.ReportMetric(float64(latest)/1e6, "MB-of-latest-diffs")
	})
	b.Run("update", func(b *testing.B) {
		writeSite(b, db, dir, SiteOptions{Reuse: true})
		for b.Loop() {
			// Writing the latest comparison, and the one that it replaces, is the work of a new run.
			s := site{dir: dir}
			must(b, s.writeFile(comparisonName(int64(*longRuns-1), int64(*longRuns)), nil))
			must(b, s.writeFile(comparisonName(int64(*longRuns-2), int64(*longRuns-1)), nil))
			writeSite(b, db, dir, SiteOptions{Reuse: true})
		}
	})
	b.Run("open", func(b *testing.B) {
		writeSite(b, db, dir, SiteOptions{Reuse: true})
		browser := newBrowser(b)
		browser.do()
		for b.Loop() {
			browser.open(filepath.Join(dir, indexName))
		}
	})
}

// manyChanged stores two runs in which every function differs, in a flag and in a few of its 60 instructions.
func manyChanged(b *testing.B, functions int) *store.Store {
	operations := []string{"add", "sub", "mul", "and", "or", "xor", "shl", "lshr"}
	db := newStore(b)
	for commit := range 2 {
		random := rand.New(rand.NewPCG(1, 2))
		var batch store.Batch
		for i := range functions {
			var text strings.Builder
			text.WriteString("define i64 @(i64 %0) {\n1:\n  %2 = freeze i64 %0\n")
			value := 2
			for range 58 {
				operation, operand, luck := operations[random.IntN(len(operations))], random.IntN(256), random.IntN(30)
				if commit == 1 && luck == 0 {
					fmt.Fprintf(&text, "  %%%d = freeze i64 %%%d\n", value+1, value)
					value++
				} else if commit == 1 && luck == 1 {
					operation = operations[operand%len(operations)]
				}
				fmt.Fprintf(&text, "  %%%d = %s i64 %%%d, %d\n", value+1, operation, value, operand)
				value++
			}
			fmt.Fprintf(&text, "  %%%d = add%s i64 %%%d, %%0\n  ret i64 %%%[1]d\n}\n", value+1, strings.Repeat(" nuw", commit), value)
			r := ok(fmt.Sprint("f", i), int64(value+1))
			r.Module, r.OutputHash = fmt.Sprint("m", i/100), uint64(1+commit*functions+i)
			batch.Results = append(batch.Results, r)
			batch.Listings = append(batch.Listings, store.Listing{Hash: r.OutputHash, Text: text.String()})
		}
		record(b, db, runAt(commit), batch)
	}
	return db
}

// cpuTime is that of this process so far. Unlike the wall clock, it says little of what else the machine is doing.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkKindsOfChange times all of `compare`, from the database to its text.
func BenchmarkKindsOfChange(b *testing.B) {
	for _, functions := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(functions), func(b *testing.B) {
			db := manyChanged(b, functions)
			var out strings.Builder
			before := cpuTime(b)
			for b.Loop() {
				must(b, Compare(b.Context(), &out, db, CompareOptions{}))
			}
			if want := ",000 functions)"; !strings.Contains(out.String(), want) {
				b.Fatalf("not all were grouped:\n%s", &out)
			}
			b.ReportMetric(float64((cpuTime(b)-before).Microseconds())/float64(b.N*functions), "CPU-µs/function")
		})
	}
}
