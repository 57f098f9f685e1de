// Package dom finds dominators in any directed graph, by Lengauer and Tarjan's
// algorithm with path compression. Nothing in it recurses.
package dom

import "github.com/optbench/optbench/internal/reuse"

// A Graph has the nodes 1 to n-1, so that 0 can mean none. The zero Graph is
// ready for [Graph.Reset], which keeps its memory.
type Graph struct {
	nodes     []node
	edges     []edge
	visits    []visit // by preorder number, from 1
	stack     []uint32
	postorder []uint32
}

type node struct {
	firstOut, firstIn uint32
	number            uint32 // preorder in the search; 0 if not reached
}

type edge struct{ from, to, nextOut, nextIn uint32 }

// A visit is a reached node. Its links are all preorder numbers.
type visit struct {
	node, parent       uint32
	semi, idom         uint32
	ancestor, best     uint32 // the forest of link and eval
	bucket, nextBucket uint32
	enter, size        uint32 // its subtree's interval in a preorder of the dominator tree
}

// Reset empties the graph, and makes room for the nodes below n.
func (g *Graph) Reset(n int) {
	g.nodes = append(g.nodes[:0], make([]node, n)...)
	g.edges = append(g.edges[:0], edge{})
}

// AddEdge adds an edge. The search follows the latest edge of a node first.
func (g *Graph) AddEdge(from, to uint32) {
	id := uint32(len(g.edges))
	g.edges = append(g.edges, edge{from, to, g.nodes[from].firstOut, g.nodes[to].firstIn})
	g.nodes[from].firstOut, g.nodes[to].firstIn = id, id
}

// Solve finds the dominators of all that root reaches. It may be called once for each Reset.
func (g *Graph) Solve(root uint32) {
	g.search(root)
	visits := g.visits
	for w := uint32(len(visits) - 1); w > 1; w-- {
		v := &visits[w]
		for e := g.nodes[v.node].firstIn; e != 0; e = g.edges[e].nextIn {
			if from := g.nodes[g.edges[e].from].number; from > w {
				v.semi = min(v.semi, visits[g.eval(from)].semi)
			} else if from != 0 {
				v.semi = min(v.semi, from) // it is not in the forest yet
			}
		}
		v.ancestor = v.parent
		if v.semi == v.parent { // so it is for most nodes, and it settles the matter
			v.idom = v.parent
		} else {
			v.nextBucket, visits[v.semi].bucket = visits[v.semi].bucket, w
		}
		for u := visits[v.parent].bucket; u != 0; u = visits[u].nextBucket {
			visits[u].idom = v.parent
			if best := g.eval(u); visits[best].semi < visits[u].semi {
				visits[u].idom = best
			}
		}
		visits[v.parent].bucket = 0
	}
	for w := 2; w < len(visits); w++ {
		if v := &visits[w]; v.idom != v.semi {
			v.idom = visits[v.idom].idom
		}
	}
	g.numberTree()
}

// search numbers the nodes depth first, using up their lists of edges out.
func (g *Graph) search(root uint32) {
	nodes, edges := g.nodes, g.edges
	visits, postorder := reuse.Zeroed(g.visits, len(nodes)+1), g.postorder[:0]
	count, at := uint32(0), uint32(0) // the latest number, and that of the node being searched
	for next := root; ; {
		if nodes[next].number == 0 {
			count++
			v := &visits[count]
			v.node, v.parent, v.semi, v.best, v.size = next, at, count, count, 1
			nodes[next].number, at = count, count
		}
		for at != 0 && nodes[visits[at].node].firstOut == 0 {
			postorder = append(postorder, visits[at].node)
			at = visits[at].parent
		}
		if at == 0 {
			break
		}
		n := &nodes[visits[at].node]
		next, n.firstOut = edges[n.firstOut].to, edges[n.firstOut].nextOut
	}
	g.visits, g.postorder = visits[:count+1], postorder
}

// eval returns the node of least semidominator on the forest's path to v.
func (g *Graph) eval(v uint32) uint32 {
	visits, path := g.visits, g.stack[:0]
	for u := v; visits[visits[u].ancestor].ancestor != 0; u = visits[u].ancestor {
		path = append(path, u)
	}
	for i := len(path) - 1; i >= 0; i-- {
		u := &visits[path[i]]
		up := &visits[u.ancestor]
		if visits[up.best].semi < visits[u.best].semi {
			u.best = up.best
		}
		u.ancestor = up.ancestor
	}
	g.stack = path
	return visits[v].best
}

// numberTree gives each subtree an interval. Children come in reverse
// postorder, so a walk of the tree meets a node after its forward predecessors.
func (g *Graph) numberTree() {
	visits := g.visits
	for w := len(visits) - 1; w > 1; w-- {
		visits[visits[w].idom].size += visits[w].size
	}
	// The buckets are empty by now, and serve as each node's next free number.
	visits[0].bucket = 0
	for i := len(g.postorder) - 1; i >= 0; i-- {
		v := g.visit(g.postorder[i])
		v.enter = visits[v.idom].bucket
		visits[v.idom].bucket += v.size
		v.bucket = v.enter + 1
	}
}

func (g *Graph) visit(n uint32) *visit { return &g.visits[g.nodes[n].number] }

// Postorder returns the nodes reached, each after all that the search went on to from it.
func (g *Graph) Postorder() []uint32 { return g.postorder }

// Reached reports whether the root reaches n.
func (g *Graph) Reached(n uint32) bool { return g.nodes[n].number != 0 }

// Idom returns the immediate dominator of n, or 0 for the root and for nodes not reached.
func (g *Graph) Idom(n uint32) uint32 { return g.visits[g.visit(n).idom].node }

// Subtree returns the position of a reached node in a preorder of the
// dominator tree, and how many nodes it dominates, itself included.
func (g *Graph) Subtree(n uint32) (position, size uint32) {
	v := g.visit(n)
	return v.enter, v.size
}

// Dominates reports whether every path from the root to b passes through a.
// That holds when there is no such path.
func (g *Graph) Dominates(a, b uint32) bool {
	x, y := g.visit(a), g.visit(b)
	return y.node == 0 || y.enter-x.enter < x.size
}
