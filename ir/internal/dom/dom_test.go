package dom

import (
	"math/rand/v2"
	"testing"
)

// reached is the definition: a dominates what the root cannot reach without it.
func reached(edges [][2]uint32, without uint32) map[uint32]bool {
	seen := map[uint32]bool{1: without != 1}
	for grew := true; grew; {
		grew = false
		for _, e := range edges {
			if seen[e[0]] && !seen[e[1]] && e[1] != without {
				seen[e[1]], grew = true, true
			}
		}
	}
	return seen
}

func TestAgainstTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var g Graph
	for range 1000 {
		n := 1 + random.Uint32N(14)
		edges := make([][2]uint32, random.Uint32N(3*n))
		g.Reset(int(n + 1))
		for i := range edges {
			edges[i] = [2]uint32{1 + random.Uint32N(n), 1 + random.Uint32N(n)}
			g.AddEdge(edges[i][0], edges[i][1])
		}
		g.Solve(1)
		all := reached(edges, 0)
		for a := uint32(1); a <= n; a++ {
			rest := reached(edges, a)
			for b := uint32(1); b <= n; b++ {
				if g.Dominates(a, b) == rest[b] || g.Reached(b) != all[b] {
					t.Fatalf("%v: wrong for %d over %d", edges, a, b)
				}
				if all[b] && a != b && !rest[b] && (g.Idom(b) == b || !g.Dominates(a, g.Idom(b)) || !g.Dominates(g.Idom(b), b)) {
					t.Fatalf("%v: %d is not the immediate dominator of %d", edges, g.Idom(b), b)
				}
			}
		}
	}
}

func TestAMillionNodesDeep(t *testing.T) {
	const n = 1_000_000
	var g Graph
	g.Reset(n + 1)
	for i := uint32(1); i < n; i++ {
		g.AddEdge(i, i+1)
		g.AddEdge(n, i+1)
	}
	g.Solve(1)
	if g.Idom(n) != n-1 || !g.Dominates(2, n) {
		t.Error("each node of a chain dominates the next")
	}
}
