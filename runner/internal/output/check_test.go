package output

import (
	"errors"
	"slices"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

func TestADeathOfTheCheckerIsNoFinding(t *testing.T) {
	results := make([]store.Result, 5)
	var questions []Question
	for i := range results {
		results[i] = store.Result{Status: store.OK, OutputHash: uint64(i + 1), Values: metric.Values{}}
		questions = append(questions, Question{CheckKey(&results[i], 1), protocol.Pair{Function: i}, []*store.Result{&results[i]}})
	}
	checks, err := Ask(questions, func(pairs []protocol.Pair) (reply protocol.Reply, err error) {
		for _, pair := range pairs {
			if pair.Function%2 == 1 {
				return protocol.Reply{}, &client.Death{Phase: protocol.PhaseCheck, Pair: pair, Pass: "innocent", Message: "died"}
			}
			reply.Checks = append(reply.Checks, protocol.Check{Hash: protocol.Hash(pair.Function + 1), Verdict: "same"})
		}
		return reply, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if kept := Answer(questions, checks, 0); len(kept) != 3 {
		t.Errorf("%d verdicts are cached, want the 3 that the checker reached", len(kept))
	}
	for i, r := range results {
		want := []store.Check{{Verdict: store.Same}, {Verdict: store.Inconclusive, Reason: "the checker failed: died"}}[i%2]
		if r.Status != store.OK || r.Pass != "" || r.Check != want {
			t.Errorf("result %d is %+v, want ok with %+v", i, r, want)
		}
	}

	inPass := &client.Death{Phase: protocol.PhasePasses}
	_, err = Ask(slices.Clone(questions), func([]protocol.Pair) (protocol.Reply, error) { return protocol.Reply{}, inPass })
	if !errors.Is(err, inPass) {
		t.Errorf("a death in a pass gave %v", err)
	}
}
