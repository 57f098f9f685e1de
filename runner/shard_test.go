package runner

import (
	"math/rand/v2"
	"slices"
	"testing"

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
		c := new(corpus)
		results := 0
		for _, n := range functions {
			m := new(module)
			for range n {
				m.survey.Instructions = append(m.survey.Instructions, 1+int(40*random.ExpFloat64()))
			}
			c.modules, results = append(c.modules, m), results+n
		}
		s := &session{corpora: []*corpus{c}, engines: []engine{&passEngine{described: make([]store.Pipeline, 1)}}}
		weights, seen := make([]int, 7), map[int]bool{}
		for i := range weights {
			s.options.Shard = store.Shard{Index: i, Count: len(weights)}
			for _, u := range slices.Concat(s.plan()...) {
				if seen[u.number] {
					t.Errorf("%s: unit %d is in two shards", name, u.number)
				}
				seen[u.number], weights[i], results = true, weights[i]+u.weight, results-u.results
			}
		}
		if results != 0 || 100*slices.Max(weights) > 104*slices.Min(weights) {
			t.Errorf("%s: %d results are in no shard, and the shards weigh %v", name, results, weights)
		}
	}
}
