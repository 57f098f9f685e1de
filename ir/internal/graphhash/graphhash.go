// Package graphhash hashes each node of a directed graph together with all
// that it reaches. The result does not depend on how the nodes are numbered,
// cycles are allowed, and nothing recurses.
package graphhash

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Leaf returns the hash of a node that refers to nothing.
func Leaf(own uint64) uint64 { return Inner(own, nil) }

// Inner returns the hash of a node in no cycle, given those of the nodes that it refers to.
func Inner(own uint64, targets []uint64) uint64 {
	buf := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), own)
	for _, target := range targets {
		buf = binary.LittleEndian.AppendUint64(buf, target)
	}
	return xxhash.Sum64(buf)
}

// Sum returns the hashes of the nodes 0 to n-1. describe returns the hash of a
// node by itself, and calls refer for each node that it refers to, in order.
func Sum(n int, describe func(node uint32, refer func(uint32)) uint64) []uint64 {
	g := graph{sums: make([]uint64, n), nodes: make([]node, n)}
	refer := func(target uint32) { g.targets = append(g.targets, target) }
	for i := range g.nodes {
		start := uint32(len(g.targets))
		g.sums[i] = describe(uint32(i), refer)
		g.nodes[i] = node{start: start, next: start, end: uint32(len(g.targets))}
	}
	for i := range g.nodes {
		if g.nodes[i].number == 0 {
			g.search(uint32(i))
		}
	}
	return g.sums
}

type graph struct {
	sums    []uint64 // a node's own hash, until its component is done
	nodes   []node
	targets []uint32
	count   uint32
	open    []uint32
	path    []uint32
	parts   []uint64
	fresh   []uint64
}

type node struct {
	start, next, end uint32 // in targets
	number, low      uint32
	done             bool
}

// search is Tarjan's algorithm, which closes a component after all that it reaches.
func (g *graph) search(root uint32) {
	g.enter(root)
	for len(g.path) > 0 {
		id := g.path[len(g.path)-1]
		n := &g.nodes[id]
		if n.next < n.end {
			if target := g.targets[n.next]; g.nodes[target].number == 0 {
				g.enter(target)
				continue // to come back to this edge, with the target's low link known
			} else if !g.nodes[target].done {
				n.low = min(n.low, g.nodes[target].low)
			}
			n.next++
			continue
		}
		if g.path = g.path[:len(g.path)-1]; n.low == n.number {
			first := len(g.open) - 1
			for g.open[first] != id {
				first--
			}
			g.close(g.open[first:])
			g.open = g.open[:first]
		}
	}
}

func (g *graph) enter(id uint32) {
	g.count++
	g.nodes[id].number, g.nodes[id].low = g.count, g.count
	g.open, g.path = append(g.open, id), append(g.path, id)
}

// close hashes each member with the own hashes of its fellows, and then, in a
// cycle, with a sum over all members, which has no order.
func (g *graph) close(component []uint32) {
	var total uint64
	g.fresh = g.fresh[:0]
	for _, id := range component {
		g.parts = g.parts[:0]
		for _, target := range g.targets[g.nodes[id].start:g.nodes[id].end] {
			g.parts = append(g.parts, g.sums[target])
		}
		sum := Inner(g.sums[id], g.parts)
		g.fresh, total = append(g.fresh, sum), total+sum
	}
	for i, id := range component {
		g.sums[id], g.nodes[id].done = g.fresh[i], true
		if len(component) > 1 {
			g.sums[id] = Inner(g.fresh[i], []uint64{total})
		}
	}
}
