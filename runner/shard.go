package runner

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/store"
)

// MaxShards is the most that a corpus is split into.
const MaxShards = 10_000

// unitsPerShard is how finely a small corpus is cut, so that the shares come out even.
const unitsPerShard = 32

// A unit is an engine's, with its place among all those of the run.
type unit struct {
	engine.Unit
	number int
}

// plan returns the units of a shard, a group for each module and one for each of the others.
// Their numbers and their shards follow from the corpus and the config alone.
func plan(modules []*engine.Module, unitsOf func(m *engine.Module, instructions int) []engine.Unit, others []engine.Unit, shard store.Shard) [][]unit {
	grain := client.BatchInstructions
	if shard.Count > 1 {
		instructions := 0
		for _, m := range modules {
			instructions += m.Instructions()
		}
		grain = min(grain, instructions/(shard.Count*unitsPerShard))
	}
	groups := make([][]unit, len(modules))
	var weights []int
	for i, m := range modules {
		for _, u := range unitsOf(m, grain) {
			groups[i] = append(groups[i], unit{u, len(weights)})
			weights = append(weights, u.Weight)
		}
	}
	for _, u := range others {
		groups = append(groups, []unit{{u, len(weights)}})
		weights = append(weights, u.Weight)
	}
	owners := shareOut(weights, max(1, shard.Count))
	for i := range groups {
		groups[i] = slices.DeleteFunc(groups[i], func(u unit) bool { return owners[u.number] != shard.Index })
	}
	return groups
}

// shareOut returns the shard of each weight. Each, from the heaviest down, goes
// to the shard that has least. So whole modules are placed first and batches
// fill the gaps, and every shard gets some of every kind of code.
func shareOut(weights []int, shards int) []int {
	order, owners, loads := make([]int, len(weights)), make([]int, len(weights)), make([]int, shards)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	for _, i := range order {
		owners[i] = slices.Index(loads, slices.Min(loads))
		loads[owners[i]] += weights[i]
	}
	return owners
}
