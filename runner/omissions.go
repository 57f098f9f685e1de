package runner

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// omissionSums is a sink that sets each variant of an ablation against the whole pipeline.
type omissionSums struct {
	verdicts
	variants []string

	mu         sync.Mutex
	byWorkload map[string][]store.Omission
	waiting    map[place][]*store.Batch // by variant, until all have come
}

// A place is a module, or the program, of a workload.
type place struct{ workload, module string }

func (*omissionSums) HasUnit(int) bool { return false }

// AddUnit gets some functions under every variant, or else a module or a program under one.
func (o *omissionSums) AddUnit(_ context.Context, _ int, batches []store.Batch) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i := range batches {
		o.keep(batches[i].Checks)
	}
	if len(batches) == 1 {
		batches = o.collect(batches[0])
	}
	for variants := range slices.Chunk(batches, len(o.variants)) {
		for i, variant := range variants[firstOmission:] {
			addOmission(&o.byWorkload[variant.Workload][i], variants[wholeVariant], variant)
		}
	}
	return nil
}

// collect returns the batches of all variants for a place, once it has been given the last.
func (o *omissionSums) collect(b store.Batch) (all []store.Batch) {
	at := place{b.Workload, store.Program}
	if len(b.Modules) > 0 {
		at.module = b.Modules[0].Module
	}
	if o.waiting[at] == nil {
		o.waiting[at] = make([]*store.Batch, len(o.variants))
	}
	o.waiting[at][slices.Index(o.variants, b.Pipeline)] = &b
	if slices.Contains(o.waiting[at], nil) {
		return nil
	}
	for _, variant := range o.waiting[at] {
		all = append(all, *variant)
	}
	delete(o.waiting, at)
	return all
}

func addOmission(o *store.Omission, whole, variant store.Batch) {
	for _, step := range whole.Passes {
		if step.Pass == o.Pass {
			o.PassNS += step.NS
		}
	}
	addPair(o, only(whole.Values, metric.RunInstructions), variant.Values)
	if len(whole.Modules) > 0 {
		addPair(o, only(whole.Modules[0].Values, metric.CompileTime), variant.Modules[0].Values)
	}

	heads := map[string]*store.Result{}
	for i := range variant.Results {
		heads[variant.Results[i].Function] = &variant.Results[i]
	}
	for i := range whole.Results {
		base := &whole.Results[i]
		addResults(o, base, heads[base.Function])
		delete(heads, base.Function)
	}
	for _, head := range heads {
		addResults(o, nil, head)
	}
}

func only(values metric.Values, key metric.Key) metric.Values {
	if value, measured := values[key]; measured {
		return metric.Values{key: value}
	}
	return nil
}

// addResults counts a function that a side does not leave as one of no size there.
func addResults(o *store.Omission, base, head *store.Result) {
	isGone := func(r *store.Result) bool { return r == nil || r.Status == store.Removed }
	switch {
	case base != nil && base.Status.Failed():
		o.FailedWith++
	case head != nil && head.Status.Failed():
		o.Failed++
	case isGone(base) && isGone(head):
	case isGone(base):
		addPair(o, nothingOf(head.Values), head.Values)
	case isGone(head):
		addPair(o, base.Values, nothingOf(base.Values))
	case base.Check.ExecutedBefore != head.Check.ExecutedBefore: // the checker ran other inputs, or other callees
		static := maps.Clone(base.Values)
		delete(static, metric.Executed)
		addPair(o, static, head.Values)
		o.Incomparable += differs(base, head)
	default:
		o.Comparable += differs(base, head)
		addPair(o, base.Values, head.Values)
	}
}

func differs(base, head *store.Result) int64 {
	if base.OutputHash == head.OutputHash {
		return 0
	}
	return 1
}

func nothingOf(values metric.Values) metric.Values {
	zeroes := metric.Values{}
	for key := range values {
		if key != metric.Executed {
			zeroes[key] = 0
		}
	}
	return zeroes
}

// addPair adds the values that both sides have.
func addPair(o *store.Omission, base, head metric.Values) {
	for key, before := range base {
		after, measured := head[key]
		if !measured {
			continue
		}
		sum := o.Sums[key]
		o.Sums[key] = store.Sums{Items: sum.Items + 1, Base: sum.Base + before, Head: sum.Head + after}
		if key == metric.CompileTime {
			o.TimeSquares += float64(after-before) * float64(after-before)
		}
	}
}
