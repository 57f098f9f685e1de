package runner

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/store"
)

func TestShardsAreEvenAndCoverTheCorpus(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, functions := range map[string][]int{
		"one huge file":             {20_000},
		"one small file":            {300},
		"fewer modules than shards": {900, 40, 3},
		"many modules":              slices.Repeat([]int{1, 30, 400}, 40),
	} {
		var modules []*engine.Module
		results := 0
		for _, n := range functions {
			m := new(engine.Module)
			for range n {
				m.Survey.Instructions = append(m.Survey.Instructions, 1+int(40*random.ExpFloat64()))
			}
			modules = append(modules, m)
			results += n
		}
		engines := kinds.Engines(&config.Config{Pipelines: []config.Pipeline{{Passes: []string{"O2"}}}})
		weights, seen := make([]int, 7), map[int]bool{}
		for i := range weights {
			for _, u := range slices.Concat(plan(modules, engines[0].Units, nil, store.Shard{Index: i, Count: len(weights)})...) {
				if seen[u.number] {
					t.Errorf("%s: unit %d is in two shards", name, u.number)
				}
				seen[u.number] = true
				weights[i] += u.Weight
				results -= u.Results
			}
		}
		if results != 0 || 100*slices.Max(weights) > 104*slices.Min(weights) {
			t.Errorf("%s: %d results are in no shard, and the shards weigh %v", name, results, weights)
		}
	}
}
