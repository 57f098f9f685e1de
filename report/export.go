package report

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Benchmark is the format of Go's benchmarks, which only [Export] writes.
const Benchmark Format = "bench"

// An exportedRow has the columns of the results view. Its JSON keys are public.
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
}

var exportedColumns = []string{
	"run_id", "label", "commit_sha", "workload", "module", "function", "pipeline", "status",
	"instructions_before", "instructions", "code_bytes", "compile_ns", "output_hash",
}

// Export writes the results of some runs as CSV, JSON or benchmarks, a row at a time.
// With totals there is one row for each workload and pipeline, and not for each function.
func Export(ctx context.Context, w io.Writer, db *store.Store, runs []store.Run, format Format, totals bool) error {
	for _, run := range runs {
		if run.Pruned && !totals {
			return fmt.Errorf("run %d %w; --totals exports what is left", run.ID, store.ErrPruned)
		}
	}
	out := bufio.NewWriter(w)
	var e exporter
	var err error
	switch format {
	case CSV:
		w := csv.NewWriter(out)
		e, err = &csvExporter{w}, w.Write(exportedColumns)
	case JSON:
		e, err = &jsonExporter{w: out}, out.WriteByte('[')
	case Benchmark:
		bench := &benchExporter{benchfmt.NewWriter(out)}
		e, err = bench, bench.describeUnits()
	default:
		err = fmt.Errorf("results cannot be exported as %q", format)
	}
	if err != nil {
		return err
	}
	for _, run := range runs {
		all, err := db.Series(ctx, run.ID)
		if err != nil {
			return err
		}
		for _, series := range all {
			add := func(r store.Result) error { return e.add(&run, newExportedRow(&run, series, r)) }
			if totals {
				err = add(asResult(series.Totals))
			} else {
				err = db.EachResult(ctx, series, add)
			}
			if err != nil {
				return err
			}
		}
	}
	return cmp.Or(e.finish(), out.Flush())
}

// incomplete is the status of a total that leaves out functions that failed.
const incomplete store.Status = "incomplete"

func asResult(t store.Totals) store.Result {
	r := store.Result{Status: store.OK, InstructionsBefore: t.InstructionsBefore, Counts: t.Counts, CodeBytes: t.CodeBytes, CompileNS: t.CompileNS}
	if t.Failed > 0 {
		r.Status = incomplete
	}
	return r
}

func newExportedRow(run *store.Run, series store.Series, r store.Result) exportedRow {
	known := func(n sql.NullInt64) *int64 {
		if !n.Valid {
			return nil
		}
		return &n.Int64
	}
	row := exportedRow{
		run.ID, run.Label, run.Commit.SHA, series.Workload, r.Module, r.Function, series.Pipeline, r.Status,
		r.InstructionsBefore, nil, known(r.CodeBytes), known(r.CompileNS), "",
	}
	if !r.Status.Failed() || r.Status == store.Miscompile || r.Status == incomplete {
		row.Instructions = &r.Instructions
	}
	if r.OutputHash != 0 {
		row.OutputHash = fmt.Sprintf("%016x", r.OutputHash)
	}
	return row
}

type exporter interface {
	add(*store.Run, exportedRow) error
	finish() error
}

type csvExporter struct{ w *csv.Writer }

func (e *csvExporter) add(_ *store.Run, r exportedRow) error {
	digits := func(n *int64) string {
		if n == nil {
			return ""
		}
		return strconv.FormatInt(*n, 10)
	}
	return e.w.Write([]string{
		digits(&r.RunID), compare.Cell(r.Label), compare.Cell(r.Commit), compare.Cell(r.Workload), compare.Cell(r.Module),
		compare.Cell(r.Function), compare.Cell(r.Pipeline), string(r.Status),
		digits(&r.InstructionsBefore), digits(r.Instructions), digits(r.CodeBytes), digits(r.CompileNS), r.OutputHash,
	})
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

type benchExporter struct{ w *benchfmt.Writer }

// describeUnits tells benchstat that counts are exact, so that one run of each side is enough.
func (e *benchExporter) describeUnits() error {
	exact := func(unit string) error {
		return e.w.Write(&benchfmt.UnitMetadata{UnitMetadataKey: benchfmt.UnitMetadataKey{Unit: unit, Key: "assume"}, OrigUnit: unit, Value: "exact"})
	}
	return cmp.Or(exact("instructions"), exact("code-bytes"))
}

// add leaves out what failed, since the format has no way to say so.
func (e *benchExporter) add(run *store.Run, r exportedRow) error {
	if r.Status.Failed() {
		return nil
	}
	name := "Optimise/workload=" + benchName(r.Workload) + "/pipeline=" + benchName(r.Pipeline)
	if r.Module != "" {
		name += "/module=" + benchName(r.Module) + "/function=" + benchName(r.Function)
	}
	result := benchfmt.Result{Name: benchfmt.Name(name), Iters: 1}
	for _, c := range [][2]string{{"goos", run.Machine.OS}, {"goarch", run.Machine.Arch}, {"cpu", run.Machine.CPU}, {"commit", r.Commit}, {"label", r.Label}} {
		if c[1] != "" {
			result.Config = append(result.Config, benchfmt.Config{Key: c[0], Value: []byte(text.Clean(c[1])), File: true})
		}
	}
	for i, n := range []*int64{r.Instructions, r.CodeBytes, r.CompileNS} {
		if n != nil {
			result.Values = append(result.Values, benchfmt.Value{Value: float64(*n), Unit: []string{"instructions", "code-bytes", "ns/op"}[i]})
		}
	}
	return e.w.Write(&result)
}

func (*benchExporter) finish() error { return nil }

// benchName escapes, as in a URL, what would end a part of a name, or be read as the -N of GOMAXPROCS.
func benchName(name string) string {
	var out strings.Builder
	name = text.Clean(name)
	stem := strings.TrimRight(name, "0123456789")
	for i, r := range name {
		if r != '/' && r != '%' && !unicode.IsSpace(r) && (r != '-' || i != len(stem)-1 || stem == name) {
			out.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
