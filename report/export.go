package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/store"
)

// Benchmark is the format of Go's benchmarks, which only [Export] writes.
const Benchmark Format = "bench"

// An exportedRow has the columns of the results view, every metric, and those of the verdicts view. Its JSON keys are public.
type exportedRow struct {
	RunID              int64        `json:"run_id"`
	Label              string       `json:"label"`
	Commit             string       `json:"commit_sha"`
	Workload           string       `json:"workload"`
	Module             string       `json:"module"`
	Function           string       `json:"function"`
	Pipeline           string       `json:"pipeline"`
	Status             store.Status `json:"status"`
	InstructionsBefore int64        `json:"instructions_before"`
	Instructions       *int64       `json:"instructions"`
	CodeBytes          *int64       `json:"code_bytes"`
	CompileNS          *int64       `json:"compile_ns"`
	OutputHash         string       `json:"output_hash"`

	Metrics    metric.Values `json:"metrics"`              // all, those above too
	Incomplete []metric.Key  `json:"incomplete,omitempty"` // the totals that leave something out

	Verdict       store.Verdict `json:"verdict"`
	Reason        string        `json:"reason"`
	Blocks        *int64        `json:"blocks"` // of the input
	BlocksReached *int64        `json:"blocks_reached"`
}

// viewMetrics are those that the results view has columns for.
var viewMetrics = []metric.Key{metric.Instructions, metric.CodeBytes, metric.CompileTime}

// ExportOptions say how to export.
type ExportOptions struct {
	Format Format
	Totals bool // a row for each workload and pipeline, and not for each function
	Warn   func(message string)
}

// Export writes the results of some runs as CSV, JSON or benchmarks, a row at a time.
func Export(ctx context.Context, w io.Writer, db *store.Store, runs []store.Run, o ExportOptions) error {
	series := make([][]store.Series, len(runs))
	var present []metric.Key
	for i, run := range runs {
		if run.Pruned && !o.Totals {
			return fmt.Errorf("run %d %w; --totals exports what is left", run.ID, store.ErrPruned)
		}
		var err error
		if series[i], err = db.Series(ctx, run.ID); err != nil {
			return err
		}
		for _, s := range series[i] {
			present = slices.AppendSeq(present, maps.Keys(s.Totals))
		}
		o.warnOfGaps(run, series[i])
	}
	others := slices.DeleteFunc(compare.Columns(present), func(key metric.Key) bool { return slices.Contains(viewMetrics, key) })

	out := bufio.NewWriter(w)
	e, err := newExporter(out, o.Format, others)
	if err != nil {
		return err
	}
	for i := range runs {
		if err := exportRun(ctx, e, db, &runs[i], series[i], o.Totals); err != nil {
			return err
		}
	}
	return cmp.Or(e.finish(), out.Flush())
}

func (o ExportOptions) warnOfGaps(run store.Run, all []store.Series) {
	if o.Format != Benchmark {
		return
	}
	var gaps []string
	for _, s := range all {
		if o.Totals {
			for _, key := range incompleteKeys(s) {
				gaps = append(gaps, "the incomplete totals of "+string(key))
			}
		} else if s.Failed > 0 {
			gaps = append(gaps, "the functions that failed")
		}
	}
	if len(gaps) > 0 {
		slices.Sort(gaps)
		o.Warn(fmt.Sprintf("run %d: the benchmark format cannot mark these, so it leaves them out: %s", run.ID, strings.Join(slices.Compact(gaps), ", ")))
	}
}

func exportRun(ctx context.Context, e exporter, db *store.Store, run *store.Run, all []store.Series, totals bool) (err error) {
	for _, series := range all {
		if totals {
			err = e.add(run, totalsRow(run, series))
		} else {
			err = db.EachResult(ctx, series, func(r store.Result) error { return e.add(run, newExportedRow(run, series, r)) })
		}
		if err != nil {
			return err
		}
	}
	if totals {
		return nil
	}
	return db.CheckDetail(ctx, run.ID)
}

// incomplete is the status of a row of totals in which one of [viewMetrics] leaves something out.
const incomplete store.Status = "incomplete"

func incompleteKeys(series store.Series) []metric.Key {
	return slices.DeleteFunc(metric.SortedKeys(series.Totals), func(key metric.Key) bool { return !series.Incomplete(key) })
}

func totalsRow(run *store.Run, series store.Series) exportedRow {
	r := store.Result{Status: store.OK, InstructionsBefore: series.InstructionsBefore, Values: metric.Values{}}
	for key, total := range series.Totals {
		if total.Measured {
			r.Values[key] = total.Value
		}
	}
	if slices.ContainsFunc(viewMetrics, series.Incomplete) {
		r.Status = incomplete
	}
	row := newExportedRow(run, series, r)
	row.Incomplete = incompleteKeys(series)
	return row
}

func newExportedRow(run *store.Run, series store.Series, r store.Result) exportedRow {
	if r.Status == store.Removed {
		r.Values = metric.Values{metric.Instructions: 0}
	}
	known := func(key metric.Key) *int64 {
		if value, measured := r.Values[key]; measured {
			return &value
		}
		return nil
	}
	row := exportedRow{
		RunID: run.ID, Label: run.Label, Commit: run.Commit.SHA,
		Workload: series.Workload, Module: r.Module, Function: r.Function, Pipeline: series.Pipeline,
		Status: r.Status, InstructionsBefore: r.InstructionsBefore, Metrics: r.Values,
		Instructions: known(metric.Instructions), CodeBytes: known(metric.CodeBytes), CompileNS: known(metric.CompileTime),
	}
	if r.OutputHash != 0 {
		row.OutputHash = fmt.Sprintf("%016x", r.OutputHash)
	}
	if r.Check.Verdict != store.Unchecked {
		row.Verdict, row.Reason = r.Check.Verdict, r.VerdictReason()
		row.Blocks, row.BlocksReached = new(r.Check.Blocks), new(r.Check.BlocksReached)
	}
	return row
}

type exporter interface {
	add(*store.Run, exportedRow) error
	finish() error
}

// newExporter writes what goes before the rows. others are the metrics beyond [viewMetrics].
func newExporter(out *bufio.Writer, format Format, others []metric.Key) (exporter, error) {
	switch format {
	case CSV:
		heading := []string{
			"run_id", "label", "commit_sha", "workload", "module", "function", "pipeline", "status",
			"instructions_before", "instructions", "code_bytes", "compile_ns", "output_hash",
		}
		for _, key := range others {
			heading = append(heading, compare.Cell(string(key)))
		}
		// The view's blocks need another name here, since the metric of the output has that one.
		heading = append(heading, "incomplete", "verdict", "reason", "blocks_before", "blocks_reached")
		e := &csvExporter{csv.NewWriter(out), others}
		return e, e.w.Write(heading)
	case JSON:
		return &jsonExporter{w: out}, out.WriteByte('[')
	case Benchmark:
		return newBenchExporter(out, slices.Concat(viewMetrics, others))
	}
	return nil, fmt.Errorf("results cannot be exported as %q", format)
}

type csvExporter struct {
	w      *csv.Writer
	others []metric.Key
}

func (e *csvExporter) add(_ *store.Run, r exportedRow) error {
	cells := func(keys []metric.Key) (row []string) {
		for _, key := range keys {
			value, measured := r.Metrics[key]
			row = append(row, compare.Digits(value, measured))
		}
		return row
	}
	var gaps []string
	for _, key := range r.Incomplete {
		gaps = append(gaps, string(key))
	}
	identity := []string{
		strconv.FormatInt(r.RunID, 10), compare.Cell(r.Label), compare.Cell(r.Commit), compare.Cell(r.Workload), compare.Cell(r.Module),
		compare.Cell(r.Function), compare.Cell(r.Pipeline), string(r.Status), strconv.FormatInt(r.InstructionsBefore, 10),
	}
	row := slices.Concat(identity, cells(viewMetrics), []string{r.OutputHash}, cells(e.others))
	row = append(row, compare.Cell(strings.Join(gaps, " ")))
	row = append(row, compare.Cell(string(r.Verdict)), compare.Cell(r.Reason), digitsOf(r.Blocks), digitsOf(r.BlocksReached))
	return e.w.Write(row)
}

func digitsOf(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

func (e *csvExporter) finish() error {
	e.w.Flush()
	return e.w.Error()
}

type jsonExporter struct {
	w         io.Writer
	separator string
}

func (e *jsonExporter) add(_ *store.Run, r exportedRow) error {
	object, err := json.Marshal(r)
	if err == nil {
		_, err = fmt.Fprintf(e.w, "%s\n%s", e.separator, object)
	}
	e.separator = ","
	return err
}

func (e *jsonExporter) finish() error {
	_, err := io.WriteString(e.w, "\n]\n")
	return err
}
