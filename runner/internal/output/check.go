package output

import (
	"context"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A Question is one check that is wanted, and the results that wait for it:
// several pipelines often make the same output of a function.
type Question struct {
	Key     store.CheckKey
	Pair    protocol.Pair
	Results []*store.Result
}

// CheckKey has the function's name for its scope. The hashes leave that out,
// but the checker sees it, so two functions that are alike keep their own verdicts.
func CheckKey(r *store.Result, checker int) store.CheckKey {
	return store.CheckKey{Input: r.InputHash, Output: r.OutputHash, Checker: checker, Scope: xxhash.Sum64String(r.Function)}
}

// Recall answers the questions that the cache can, and returns the others. See [Answer] for surroundings.
func Recall(ctx context.Context, cache engine.Verdicts, questions []Question, surroundings uint64) (open []Question, err error) {
	keys := make([]store.CheckKey, len(questions))
	for i, q := range questions {
		keys[i] = q.Key
		keys[i].Scope ^= surroundings
	}
	cached, err := cache.CachedChecks(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, q := range questions {
		if cached[i].Verdict == store.Unchecked {
			open = append(open, q)
		} else {
			q.settle(cached[i])
		}
	}
	return open, nil
}

func (q Question) settle(c store.CachedCheck) {
	for _, r := range q.Results {
		r.Check = c.Check
		if c.Verdict == store.Same {
			r.Values[metric.Executed] = c.Executed
		}
	}
}

// Ask has a worker check each question. One on which the checker itself dies
// or hangs is inconclusive, and a new worker takes the others.
func Ask(questions []Question, call func([]protocol.Pair) (protocol.Reply, error)) ([]protocol.Check, error) {
	checks := make([]protocol.Check, len(questions))
	var pairs []protocol.Pair
	var places []int // of the pairs among the questions
	for i, q := range questions {
		pairs = append(pairs, q.Pair)
		places = append(places, i)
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

// Answer puts checks into the results that wait for them, and returns those
// that are worth keeping. A difference is found afresh in every run, since the
// pass to blame may change while the output does not. A verdict that rests on
// other functions is kept under the digest of those surroundings too.
func Answer(questions []Question, checks []protocol.Check, surroundings uint64) (keep []store.CachedCheck) {
	for i, q := range questions {
		c := checks[i]
		answer := store.CachedCheck{
			CheckKey: q.Key,
			Check:    store.Check{Verdict: store.Verdict(c.Verdict), Reason: c.Reason, Blocks: c.Blocks, BlocksReached: c.BlocksReached},
		}
		if answer.Verdict == store.Same {
			answer.ExecutedBefore, answer.Executed = c.ExecutedBefore, c.Executed
		}
		switch {
		case answer.Verdict == store.Differs:
			answer.Reason = c.Input
			for _, r := range q.Results {
				r.Status, r.Message = store.Miscompile, c.Difference()
			}
		case uint64(c.Hash) == q.Key.Output:
			if c.Wide {
				answer.Scope ^= surroundings
			}
			keep = append(keep, answer)
		case c.Hash != 0:
			answer.Check = store.Check{Verdict: store.Inconclusive, Reason: "the pipeline is not deterministic", Blocks: c.Blocks}
		}
		q.settle(answer)
	}
	return keep
}
