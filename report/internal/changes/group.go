package changes

import (
	"slices"

	"github.com/optbench/optbench/report/internal/listing"
)

// groupByPlace makes a group of each run of lines that came or went. It is for code in which no name says where a value comes from.
func groupByPlace(rows []*row) (groups [][]*row) {
	open := false
	for i, r := range rows {
		open = open && r.follows(rows[i-1])
		if !r.came() && !r.went() {
			continue
		}
		if !open {
			groups = append(groups, nil)
			open = true
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

// A grouping is disjoint sets of rows.
type grouping struct {
	rows    []*row
	parents []int
	definer map[string]int // of each value and block that only one side has; the sides share no such number
}

func (g *grouping) root(i int) int {
	for g.parents[i] != i {
		g.parents[i] = g.parents[g.parents[i]]
		i = g.parents[i]
	}
	return i
}

func (g *grouping) join(i, j int) { g.parents[g.root(i)] = g.root(j) }

// groupByUse groups the lines of IR that came or went, however far apart: a value with its
// uses, a block with its instructions, and an old value with the new one that is used in its
// place. So two rewrites stay apart even if they are neighbours. Each group also has the
// altered lines that use its values.
func groupByUse(rows []*row) [][]*row {
	g := &grouping{rows: rows, parents: make([]int, len(rows)), definer: map[string]int{}}
	for i, r := range rows {
		g.parents[i] = i
		if l := r.line(); (r.came() || r.went()) && l.Defines == 1 {
			g.definer[l.Locals()[0]] = i
		}
	}
	for i, r := range rows {
		if r.altered() {
			g.joinReplaced(i)
		} else if r.came() || r.went() {
			g.joinOperands(i)
		}
	}
	g.joinBlocks()
	g.joinNeighbours()
	return g.groups()
}

func (g *grouping) joinOperands(i int) {
	for _, local := range g.rows[i].line().Locals() {
		if definer, found := g.definer[local]; found {
			g.join(i, definer)
		}
	}
}

// joinReplaced looks at a line that both sides have. It joins one group, and does not tie together all that it uses.
func (g *grouping) joinReplaced(i int) {
	before, after := g.definers(g.rows[i].base), g.definers(g.rows[i].head)
	if len(before) == len(after) {
		for operand := range before {
			g.join(before[operand], after[operand])
		}
	}
	if all := slices.Concat(before, after); len(all) > 0 {
		g.join(i, all[0])
	}
}

// definers returns the rows that define those operands of a line which only its side has.
func (g *grouping) definers(l listing.Line) (rows []int) {
	for _, local := range l.Locals() {
		if definer, found := g.definer[local]; found {
			rows = append(rows, definer)
		}
	}
	return rows
}

// follows reports whether a row comes straight after another of its kind.
func (g *grouping) follows(i int) bool {
	before, r := g.rows[i-1], g.rows[i]
	sameSide := (before.came() && r.came()) || (before.went() && r.went())
	return sameSide && r.follows(before)
}

// joinBlocks joins a label with the branch before it and the lines after it, and an instruction with its further lines.
func (g *grouping) joinBlocks() {
	inBlock := false
	for i, r := range g.rows {
		follows := i > 0 && g.follows(i)
		operation := r.line().Operation
		inBlock = (inBlock && follows) || operation == listing.Label
		if follows && (inBlock || operation == listing.Clause) {
			g.join(i, i-1)
		}
	}
}

// joinNeighbours takes what only came to stand for what only went just before it. No use could show that of a store or a branch.
func (g *grouping) joinNeighbours() {
	came, went := map[int]bool{}, map[int]bool{}
	for i, r := range g.rows {
		root := g.root(i)
		came[root] = came[root] || r.came()
		went[root] = went[root] || r.went()
	}
	for i := 1; i < len(g.rows); i++ {
		before, r := g.rows[i-1], g.rows[i]
		old, young := g.root(i-1), g.root(i)
		if before.went() && r.came() && r.follows(before) && !came[old] && !went[young] {
			g.join(old, young)
			went[young] = true
		}
	}
}

// groups returns the sets in which a line came or went, in the order of their first rows.
func (g *grouping) groups() (groups [][]*row) {
	position := map[int]int{}
	for i, r := range g.rows {
		root := g.root(i)
		if _, seen := position[root]; !seen {
			position[root] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[root]] = append(groups[position[root]], r)
	}
	return slices.DeleteFunc(groups, func(group []*row) bool {
		return !slices.ContainsFunc(group, func(r *row) bool { return r.came() || r.went() })
	})
}
