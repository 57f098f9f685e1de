package output

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// check gives results their verdicts, and returns those to keep, and what the module has lost of its interface.
func (n inspection) check(ctx context.Context, cache engine.Verdicts, results []*store.Result, exports []string) ([]store.CachedCheck, []protocol.Loss, error) {
	checker, surroundings := n.inspector.Hello().Checker, n.surroundings()
	var open []Question
	for i, r := range results {
		if r.InputHash != 0 {
			key := CheckKey(r, checker)
			key.Scope = ^key.Scope // between two modules, the checker allows for more
			open = append(open, Question{key, protocol.Pair{Function: i}, []*store.Result{r}})
		}
	}
	var err error
	for _, scope := range []uint64{0, surroundings} {
		if open, err = Recall(ctx, cache, open, scope); err != nil {
			return nil, nil, err
		}
	}
	// That nothing is lost is kept like the verdict on a function.
	whole := store.CachedCheck{Check: store.Check{Verdict: store.Same}}
	whole.CheckKey = store.CheckKey{Input: uint64(n.input.digest), Output: uint64(n.output.digest), Checker: checker, Scope: xxhash.Sum64String(strings.Join(exports, "\n"))}
	unknown, err := Recall(ctx, cache, []Question{{Key: whole.CheckKey}}, 0)
	if err != nil {
		return nil, nil, err
	}
	checks, losses, err := n.compare(ctx, open, protocol.Comparison{Interface: len(unknown) > 0, Exports: exports})
	if err != nil {
		return nil, nil, err
	}
	keep := Answer(open, checks, surroundings)
	if len(unknown) > 0 && len(losses) == 0 {
		keep = append(keep, whole)
	}
	return keep, losses, nil
}

// withLosses makes a miscompile of each. A symbol that is no function gets a result of its own.
func withLosses(results []store.Result, module string, losses []protocol.Loss) []store.Result {
	places := map[string]int{}
	for i := 0; i < len(results) && len(losses) > 0; i++ {
		places[results[i].Function] = i
	}
	for _, loss := range losses {
		at, found := places[string(loss.Symbol)]
		if !found {
			at, places[string(loss.Symbol)] = len(results), len(results)
			results = append(results, store.Result{Module: module, Function: string(loss.Symbol)})
		}
		r := &results[at]
		r.Status, r.Message, r.Check = store.Miscompile, loss.Reason, store.Check{Verdict: store.Differs}
		delete(r.Values, metric.Executed)
	}
	return results
}

// surroundings digests both modules.
func (n inspection) surroundings() uint64 {
	data := binary.LittleEndian.AppendUint64(nil, uint64(n.input.digest))
	return xxhash.Sum64(binary.LittleEndian.AppendUint64(data, uint64(n.output.digest)))
}

// compare checks functions of the output, which the questions give by position. Any listings are like the questions.
func (n inspection) compare(ctx context.Context, questions []Question, asked protocol.Comparison) (checks []protocol.Check, losses []protocol.Loss, err error) {
	listings := map[protocol.Pair][]byte{}
	for i, listing := range asked.Listings {
		listings[questions[i].Pair] = listing
	}
	call := func(pairs []protocol.Pair) (protocol.Reply, error) {
		request := protocol.Request{Op: protocol.OpCompare, Module: n.output.file, Original: n.input.file, Comparison: asked}
		request.Comparison.Listings = nil
		for _, pair := range pairs {
			request.Functions = append(request.Functions, pair.Function)
			if len(listings) > 0 {
				request.Comparison.Listings = append(request.Comparison.Listings, listings[pair])
			}
		}
		reply, err := n.inspector.Call(ctx, request)
		losses, asked.Interface = reply.Losses, asked.Interface && err != nil
		return reply, err
	}
	checks, err = Ask(questions, call)
	if err == nil && asked.Interface {
		_, err = call(nil)
	}
	return checks, losses, err
}

// A Comparison is the check of one function of an input against the output that has its name.
type Comparison struct {
	Function int // among the input's definitions, or -1 for another kind of symbol
	Symbol   string
	protocol.Check
}

// Compare checks those symbols of an input that are wanted, against the output at path. It leaves out a function
// that is rightly gone. A variable has the position -1. Its errors are as for Read.
func (r IR) Compare(ctx context.Context, job engine.Job, m *engine.Module, path string, wanted func(function int, name string) bool) ([]Comparison, error) {
	n, err := r.inspect(ctx, job, m, path)
	if err != nil {
		return nil, err
	}
	outputs, inputs := n.output.positions(), n.input.positions()
	var questions []Question
	var comparisons []Comparison
	for function, in := range n.input.functions {
		if i, kept := outputs[string(in.Name)]; kept && wanted(function, string(in.Name)) {
			questions = append(questions, Question{Pair: protocol.Pair{Function: i}})
			comparisons = append(comparisons, Comparison{Function: function, Symbol: string(in.Name)})
		}
	}
	checks, losses, err := n.compare(ctx, questions, protocol.Comparison{Interface: true, Exports: r.Exports})
	for i, check := range checks {
		comparisons[i].Check = check
	}
	for _, loss := range losses {
		lost := Comparison{Function: -1, Symbol: string(loss.Symbol), Check: protocol.Check{Verdict: string(store.Differs), Reason: loss.Reason}}
		if function, found := inputs[string(loss.Symbol)]; found {
			lost.Function = function
		}
		if wanted(lost.Function, string(loss.Symbol)) {
			comparisons = slices.Insert(comparisons, 0, lost)
		}
	}
	return comparisons, err
}

// Callees returns up to most of the functions that one of an input calls, directly or not. The nearest come first.
func (r IR) Callees(ctx context.Context, job engine.Job, m *engine.Module, function string, most int) (names []string, err error) {
	input, err := list(ctx, r.Workers.Slot(job.Number), m.File)
	root, defined := input.positions()[function]
	if !defined {
		return nil, err
	}
	found := []int{root}
	for next := 0; next < len(found); next++ {
		for _, callee := range input.functions[found[next]].Callees {
			if callee < 0 || callee >= len(input.functions) {
				return nil, client.ErrBadReply
			}
			if len(names) < most && !slices.Contains(found, callee) {
				found, names = append(found, callee), append(names, string(input.functions[callee].Name))
			}
		}
	}
	return names, nil
}

func (c contents) positions() map[string]int {
	positions := make(map[string]int, len(c.functions))
	for i, f := range c.functions {
		positions[string(f.Name)] = i
	}
	return positions
}

// Recheck gives the changes their checks, from the output at path. earlier is the path of the base's, or "".
// A change whose output is not the one that was measured gets none.
func (r IR) Recheck(ctx context.Context, job engine.Job, m *engine.Module, path, earlier string, changes []*engine.Change, effort int) error {
	n, err := r.inspect(ctx, job, m, path)
	if err != nil {
		return err
	}
	asked := protocol.Comparison{Earlier: protocol.Module{Path: earlier}, Effort: effort}
	positions := n.output.positions()
	var questions []Question
	var found []*engine.Change
	for _, c := range changes {
		if i, kept := positions[c.Function]; kept && uint64(n.output.functions[i].Hash) == c.Hash {
			questions, found = append(questions, Question{Pair: protocol.Pair{Function: i}}), append(found, c)
			asked.Listings = append(asked.Listings, []byte(c.Earlier))
		}
	}
	checks, _, err := n.compare(ctx, questions, asked)
	for i, check := range checks {
		found[i].Check = check
	}
	return err
}
