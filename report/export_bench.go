package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

type benchExporter struct {
	w    *benchfmt.Writer
	keys []metric.Key
}

// benchUnit spells the unit of a metric. Compile time is the benchmark's own time.
func benchUnit(key metric.Key) string {
	if key == metric.CompileTime {
		return "ns/op"
	}
	words := strings.ReplaceAll(benchName(string(key)), "_", "-")
	if unit := key.Metric().Unit; unit != "" {
		return words + "-" + string(unit)
	}
	return words
}

// newBenchExporter tells benchstat which metrics are exact, so that one run of each side is enough for those.
func newBenchExporter(w io.Writer, keys []metric.Key) (*benchExporter, error) {
	e := &benchExporter{benchfmt.NewWriter(w), keys}
	for _, key := range keys {
		if !key.Metric().Exact() {
			continue
		}
		unit := benchUnit(key)
		err := e.w.Write(&benchfmt.UnitMetadata{UnitMetadataKey: benchfmt.UnitMetadataKey{Unit: unit, Key: "assume"}, OrigUnit: unit, Value: "exact"})
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

// add leaves out what failed and each total that is incomplete, since the format has no way to say so.
func (e *benchExporter) add(run *store.Run, r exportedRow) error {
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
	for _, key := range e.keys {
		if value, measured := r.Metrics[key]; measured && !slices.Contains(r.Incomplete, key) {
			result.Values = append(result.Values, benchfmt.Value{Value: float64(value), Unit: benchUnit(key)})
		}
	}
	if len(result.Values) == 0 || (r.Status.Failed() && r.Status != incomplete) {
		return nil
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
		beforeFinalDigits := r == '-' && i == len(stem)-1 && stem != name
		if r != '/' && r != '%' && !unicode.IsSpace(r) && !beforeFinalDigits {
			out.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
