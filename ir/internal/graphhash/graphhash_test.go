package graphhash

import (
	"math/rand/v2"
	"testing"
)

type testNode struct {
	own     uint64
	targets []int
}

// sum hashes the nodes under the numbering that order gives them.
func sum(nodes []testNode, order []int) []uint64 {
	original := make([]int, len(order))
	for node, number := range order {
		original[number] = node
	}
	sums := Sum(len(nodes), func(number uint32, refer func(uint32)) uint64 {
		for _, target := range nodes[original[number]].targets {
			refer(uint32(order[target]))
		}
		return nodes[original[number]].own
	})
	byNode := make([]uint64, len(nodes))
	for node, number := range order {
		byNode[node] = sums[number]
	}
	return byNode
}

func reaches(nodes []testNode, from, to int, seen map[int]bool) bool {
	seen[from] = true
	for _, target := range nodes[from].targets {
		if !seen[target] {
			reaches(nodes, target, to, seen)
		}
	}
	return seen[to]
}

func TestAHashCoversWhatItsNodeReachesAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		nodes := make([]testNode, 1+random.IntN(10))
		for i := range nodes {
			nodes[i].own = random.Uint64N(3)
			for range random.IntN(3) {
				nodes[i].targets = append(nodes[i].targets, random.IntN(len(nodes)))
			}
		}
		before := sum(nodes, random.Perm(len(nodes)))
		changed := random.IntN(len(nodes))
		nodes[changed].own = 99
		after := sum(nodes, random.Perm(len(nodes)))
		for i := range nodes {
			if (before[i] != after[i]) != reaches(nodes, i, changed, map[int]bool{}) {
				t.Fatalf("%v: node %d, after a change to node %d", nodes, i, changed)
			}
		}
	}
}
