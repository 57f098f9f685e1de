package compare

import (
	"cmp"
	"math"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// Data is a comparison as JSON. Its keys are public, and so are kept apart from the model.
type Data struct {
	Verdict string       `json:"verdict"`
	Base    runData      `json:"base"`
	Head    runData      `json:"head"`
	Notes   []string     `json:"notes"`
	Skipped []Skipped    `json:"skipped"`
	Changes []changeData `json:"changes"`
	Series  []seriesData `json:"series"`

	WithoutVerdict int64 `json:"without_verdict"` // in all series
}

type runData struct {
	ID      int64  `json:"id"`
	Label   string `json:"label"`
	Commit  string `json:"commit_sha"`
	Subject string `json:"subject"`
	Dirty   bool   `json:"dirty"`
}

type seriesData struct {
	Workload     string                     `json:"workload"`
	Pipeline     string                     `json:"pipeline"`
	BasePipeline string                     `json:"base_pipeline"`
	Instructions *metricData                `json:"instructions"`
	CodeBytes    *metricData                `json:"code_bytes"`
	Operations   map[metric.Key]*metricData `json:"operations"` // those that either side has
	Executed     *metricData                `json:"executed"`
	CompileNS    *metricData                `json:"compile_ns"`
	Metrics      map[metric.Key]*metricData `json:"metrics"` // all, those above too
	Counts       map[Kind]int64             `json:"counts"`
	StillFailing int64                      `json:"still_failing"`
	Functions    []functionData             `json:"functions"`
	Modules      []moduleData               `json:"modules"`
	Emptied      []string                   `json:"emptied,omitempty"`
	Slowdowns    []store.Slowdown           `json:"slowdowns,omitempty"`

	Passes     []Blame  `json:"passes"`
	Events     []Event  `json:"events"`
	Definition []string `json:"definition_changes,omitempty"`

	WithoutVerdict int64      `json:"without_verdict"`
	LostVerdicts   []lossData `json:"lost_verdicts"`
}

type moduleData struct {
	Module string        `json:"module"`
	Base   metric.Values `json:"base"`
	Head   metric.Values `json:"head"`
}

type lossData struct {
	Module   string `json:"module"`
	Function string `json:"function"`
	Reason   string `json:"reason"` // the head's
}

type metricData struct {
	Items     int64    `json:"items"`
	Base      int64    `json:"base"`
	Head      int64    `json:"head"`
	Change    *float64 `json:"change"`
	Geomean   float64  `json:"geomean,omitzero"`
	Improved  int64    `json:"improved"`
	Regressed int64    `json:"regressed"`
	Same      int64    `json:"same"`
	Complete  bool     `json:"complete"`

	Unverified     int64 `json:"unverified"`
	UnverifiedGain int64 `json:"unverified_gain"`

	Share float64 `json:"share_counted,omitempty"`
}

type functionData struct {
	Module   string      `json:"module"`
	Function string      `json:"function"`
	Kind     Kind        `json:"kind"`
	Pass     string      `json:"pass,omitempty"`
	Base     *resultData `json:"base"`
	Head     *resultData `json:"head"`
	accountData
}

type resultData struct {
	Status       store.Status  `json:"status"`
	Instructions *int64        `json:"instructions"`
	CodeBytes    *int64        `json:"code_bytes"`
	Operations   metric.Values `json:"operations,omitempty"` // those that are not 0
	Metrics      metric.Values `json:"metrics,omitempty"`    // all that are exact
	Message      string        `json:"message,omitempty"`
	Verdict      store.Verdict `json:"verdict,omitempty"`
	Reason       string        `json:"reason,omitempty"`
}

// Data returns the whole comparison, for encoding as JSON.
func (c *Comparison) Data() Data {
	run := func(r store.Run) runData { return runData{r.ID, r.Label, r.Commit.SHA, r.Commit.Subject, r.Dirty} }
	d := Data{Verdict: c.Verdict(), Base: run(c.Base), Head: run(c.Head), Notes: append([]string{}, c.Notes()...), Series: []seriesData{}}
	d.Skipped = c.Skipped()
	d.Changes = c.Changes.data()
	d.WithoutVerdict = c.WithoutVerdict()
	for _, s := range c.Series {
		d.Series = append(d.Series, s.data())
	}
	return d
}

func (s *Series) data() seriesData {
	d := seriesData{
		Workload: s.Head.Workload, Pipeline: s.Head.Pipeline, BasePipeline: s.Base.Pipeline,
		Operations: map[metric.Key]*metricData{}, Metrics: map[metric.Key]*metricData{},
		Counts: map[Kind]int64{}, StillFailing: s.StillFailing, Functions: []functionData{},
		WithoutVerdict: s.WithoutVerdict, LostVerdicts: []lossData{}, Modules: []moduleData{}, Emptied: s.Emptied,
		Passes: append([]Blame{}, s.Blames()...), Events: append([]Event{}, s.Events...), Definition: s.DefinitionChanges(),
		Slowdowns: s.Slowdowns,
	}
	for key, t := range s.Totals {
		d.Metrics[key] = &metricData{t.Items, t.Base, t.Head, Finite(t.Growth()), t.Geomean(), t.Smaller, t.Larger, t.Same(), !t.Incomplete, t.Unverified, t.UnverifiedGain, t.Share}
		if t.Metric.Group == metric.Operations && t.Change != (Change{}) {
			d.Operations[key] = d.Metrics[key]
		}
	}
	d.Instructions, d.CodeBytes = d.Metrics[metric.Instructions], d.Metrics[metric.CodeBytes]
	d.Executed, d.CompileNS = d.Metrics[metric.Executed], d.Metrics[metric.CompileTime]
	for _, kind := range Kinds {
		d.Counts[kind] = s.Count(kind)
		for _, f := range s.Of(kind) {
			d.Functions = append(d.Functions, functionData{f.Module, f.Name, kind, f.Pass, dataOf(f.Base), dataOf(f.Head), f.accountData()})
		}
	}
	for _, m := range s.Modules {
		sides := moduleData{m.Name, metric.Values{}, metric.Values{}}
		for key, change := range m.Changes {
			sides.Base[key], sides.Head[key] = change.Base, change.Head
		}
		d.Modules = append(d.Modules, sides)
	}
	for _, f := range s.Lost {
		d.LostVerdicts = append(d.LostVerdicts, lossData{f.Module, f.Name, f.Head.VerdictReason()})
	}
	return d
}

// Finite returns nil for a number that JSON cannot hold.
func Finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}

func dataOf(r *store.Result) *resultData {
	if r == nil {
		return nil
	}
	d := &resultData{Status: r.Status, Message: cmp.Or(r.Message, r.NoSize), Operations: metric.Values{}, Metrics: metric.Values{}}
	d.Verdict, d.Reason = r.Check.Verdict, r.VerdictReason()
	for key, value := range r.Values {
		m := key.Metric()
		if m.Group == metric.Operations && value != 0 {
			d.Operations[key] = value
		}
		if !m.Noisy {
			d.Metrics[key] = value
		}
	}
	if instructions, counted := valueOf(r, metric.Instructions.Metric()); counted && !r.Status.Failed() {
		d.Instructions = &instructions
	}
	if bytes, sized := r.Values[metric.CodeBytes]; sized {
		d.CodeBytes = &bytes
	}
	return d
}
