package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A question is one check that is wanted, and the results that wait for it:
// several pipelines often make the same output of a function.
type question struct {
	key     store.CheckKey
	pair    protocol.Pair
	results []*store.Result
}

// checkKey has the function's name for its scope. The hashes leave that out,
// but the checker sees it, so two functions that are alike keep their own verdicts.
func checkKey(r *store.Result, checker int) store.CheckKey {
	return store.CheckKey{Input: r.InputHash, Output: r.OutputHash, Checker: checker, Scope: xxhash.Sum64String(r.Function)}
}

// addChecks gives every sound result of a batch its verdict.
func (b *batch) addChecks(ctx context.Context, sl *slot, batches []store.Batch) error {
	if b.engine.checker == 0 {
		return nil
	}
	open, err := b.engine.session.recall(ctx, b.questions(batches), 0)
	if err != nil {
		return err
	}
	checks, err := ask(open, func(pairs []protocol.Pair) (protocol.Reply, error) {
		return sl.call(ctx, protocol.Request{Op: protocol.OpCheck, Module: b.module.file, Pairs: pairs})
	})
	if err != nil {
		return err
	}
	batches[0].Checks = answer(open, checks, 0)
	for pipeline, records := range batches {
		for i := range records.Results {
			if r := &records.Results[i]; r.Status == store.Miscompile {
				if err := b.convict(ctx, sl, protocol.Pair{Function: b.functions[i], Pipeline: pipeline}, r); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *batch) questions(batches []store.Batch) (questions []question) {
	for i, function := range b.functions {
		first := len(questions)
		for pipeline, records := range batches {
			r := &records.Results[i]
			if r.Status != store.OK {
				continue
			}
			key := checkKey(r, b.engine.checker)
			if at := slices.IndexFunc(questions[first:], func(q question) bool { return q.key == key }); at >= 0 {
				questions[first+at].results = append(questions[first+at].results, r)
			} else {
				questions = append(questions, question{key, protocol.Pair{Function: function, Pipeline: pipeline}, []*store.Result{r}})
			}
		}
	}
	return questions
}

// recall answers the questions that the store can, and returns the others.
func (s *session) recall(ctx context.Context, questions []question, surroundings uint64) (open []question, err error) {
	keys := make([]store.CheckKey, len(questions))
	for i, q := range questions {
		keys[i] = q.key
		keys[i].Scope ^= surroundings
	}
	cached, err := s.writer.CachedChecks(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, q := range questions {
		if cached[i].Verdict == store.Unchecked {
			open = append(open, q)
			continue
		}
		for _, r := range q.results {
			r.Check = cached[i]
		}
	}
	return open, nil
}

// ask has a worker check each question. One on which the checker itself dies
// or hangs is inconclusive, and a new worker takes the others.
func ask(questions []question, call func([]protocol.Pair) (protocol.Reply, error)) ([]protocol.Check, error) {
	checks := make([]protocol.Check, len(questions))
	var pairs []protocol.Pair
	var places []int // of the pairs among the questions
	for i, q := range questions {
		pairs, places = append(pairs, q.pair), append(places, i)
	}
	for len(pairs) > 0 {
		reply, err := call(pairs)
		if death, died := errors.AsType[*client.Death](err); died && death.Phase == protocol.PhaseCheck {
			at := slices.Index(pairs, death.Pair)
			if at < 0 {
				return nil, client.ErrBadReply
			}
			checks[places[at]] = protocol.Check{Verdict: string(store.Inconclusive), Reason: "the checker failed: " + death.Message}
			pairs, places = slices.Delete(pairs, at, at+1), slices.Delete(places, at, at+1)
			continue
		}
		if err != nil {
			return nil, err
		}
		if len(reply.Checks) != len(pairs) {
			return nil, client.ErrBadReply
		}
		for i, check := range reply.Checks {
			checks[places[i]] = check
		}
		break
	}
	return checks, nil
}

// answer puts checks into the results that wait for them, and returns those
// that are worth keeping. A difference is found afresh in every run, since the
// pass to blame may change while the output does not. A verdict that rests on
// other functions is kept under the digest of those surroundings too.
func answer(questions []question, checks []protocol.Check, surroundings uint64) (keep []store.CachedCheck) {
	for i, q := range questions {
		c := checks[i]
		check := store.Check{Verdict: store.Verdict(c.Verdict), Reason: c.Reason, Blocks: c.Blocks, BlocksReached: c.BlocksReached}
		if check.Verdict == store.Same {
			check.ExecutedBefore, check.Executed = c.ExecutedBefore, c.Executed
		}
		switch {
		case check.Verdict == store.Differs:
			check.Reason = c.Input
		case uint64(c.Hash) == q.key.Output:
			if c.Wide {
				q.key.Scope ^= surroundings
			}
			keep = append(keep, store.CachedCheck{CheckKey: q.key, Check: check})
		case c.Hash != 0:
			check = store.Check{Verdict: store.Inconclusive, Reason: "the pipeline is not deterministic", Blocks: c.Blocks}
		}
		for _, r := range q.results {
			if r.Check = check; check.Verdict == store.Differs {
				r.Status, r.Message = store.Miscompile, c.Difference()
			}
		}
	}
	return keep
}

// convict names the guilty pass of a miscompile. The finding stands without one.
func (b *batch) convict(ctx context.Context, sl *slot, pair protocol.Pair, r *store.Result) error {
	reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpConvict, Module: b.module.file, Pairs: []protocol.Pair{pair}})
	if _, died := errors.AsType[*client.Death](err); died {
		return nil
	}
	if reply.Failure != nil {
		r.Pass, r.Message = reply.Failure.Pass, reply.Failure.Message
	}
	return err
}
