package runner

import (
	"cmp"
	"slices"
)

// MaxShards is the most that a corpus is split into.
const MaxShards = 10_000

// unitsPerShard is how finely a small corpus is cut, so that the shares come out even.
const unitsPerShard = 32

// plan returns the units that are this session's to do, a group for each module.
// Their numbers and their shards follow from the corpus and the config alone.
func (s *session) plan() [][]unit {
	modules, grain, shard := s.modules(), batchInstructions, s.options.Shard
	if shard.Count > 1 {
		instructions := 0
		for _, m := range modules {
			instructions += m.instructions()
		}
		grain = min(grain, instructions/(shard.Count*unitsPerShard))
	}
	groups := make([][]unit, len(modules))
	var weights []int
	for i, m := range modules {
		for _, e := range s.engines {
			for _, u := range e.units(m, grain) {
				u.number, weights = len(weights), append(weights, u.weight)
				groups[i] = append(groups[i], u)
			}
		}
	}
	owners := shareOut(weights, max(1, shard.Count))
	for i := range groups {
		groups[i] = slices.DeleteFunc(groups[i], func(u unit) bool { return owners[u.number] != shard.Index })
	}
	return groups
}

func (m *module) instructions() (sum int) {
	for _, n := range m.survey.Instructions {
		sum += n
	}
	return sum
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
