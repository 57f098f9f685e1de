package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A moves is the search of one module for code that inlining moved.
//
// A callee that only one side has is the same code as its copies in the other
// side's callers. A callee that both sides have is not: its copies are growth.
type moves struct {
	callees [2]map[string]*Function // those that only the base has, and only the head, by name
	bodies  [2]map[*Function]body   // by side; none where no listing is stored
}

// netInlining finds the callees that the counted functions of a module absorbed or gave up, and moves their counts to them.
func (s *Series) netInlining(ctx context.Context, db *store.Store, functions []*Function) error {
	m := moves{callees: [2]map[string]*Function{{}, {}}}
	var callers []*Function
	for _, f := range functions {
		switch {
		case f.Name == store.Unowned:
		case f.OnBothSides():
			callers = append(callers, f)
		case !gone(f.Base):
			m.callees[0][f.Name] = f
		case !gone(f.Head):
			m.callees[1][f.Name] = f
		}
	}
	if len(callers) == 0 || len(m.callees[0])+len(m.callees[1]) == 0 {
		return nil
	}
	for side, pipeline := range []store.Pipeline{s.BasePipeline, s.HeadPipeline} {
		if err := m.read(ctx, db, side, !pipeline.Foreign, functions); err != nil {
			return err
		}
	}
	for _, f := range callers {
		f.GaveUp = m.reached(1, f)
		f.Absorbed = m.absorbed(f)
	}
	shareOut(callers, s.keys)
	return nil
}

func (m *moves) read(ctx context.Context, db *store.Store, side int, isIR bool, functions []*Function) error {
	var hashes []uint64
	byHash := map[uint64][]*Function{}
	for _, f := range functions {
		if r := [...]*store.Result{f.Base, f.Head}[side]; !gone(r) {
			hashes = append(hashes, r.OutputHash)
			byHash[r.OutputHash] = append(byHash[r.OutputHash], f)
		}
	}
	m.bodies[side] = map[*Function]body{}
	return db.ReadListings(ctx, hashes, func(listing store.Listing) {
		b := readBody(listing.Text, isIR, m.callees[side])
		for _, f := range byHash[listing.Hash] {
			m.bodies[side][f] = b
		}
	})
}

// reached returns the callees of one side only that a caller refers to there, itself or through others of them.
func (m *moves) reached(side int, caller *Function) []*Function {
	seen := map[*Function]bool{}
	found := []*Function{caller}
	for next := 0; next < len(found); next++ {
		for _, callee := range m.bodies[side][found[next]].callees {
			if !seen[callee] {
				seen[callee] = true
				found = append(found, callee)
			}
		}
	}
	return found[1:]
}

// absorbed returns the callees that a caller had in the base, and whose code it may now hold.
//
// A callee also vanishes when its calls turn out to be dead, and that must not pay for other
// growth. So at least half of what it would pay for must be instructions of the kinds that it had.
func (m *moves) absorbed(caller *Function) []*Function {
	candidates := m.reached(0, caller)
	if _, listed := m.bodies[1][caller]; !listed || len(candidates) == 0 {
		return nil
	}
	gained, growth := map[string]int64{}, int64(0)
	add := func(b body, sign int64) {
		for opcode, n := range b.opcodes {
			gained[opcode] += sign * n
			growth += sign * n
		}
	}
	add(m.bodies[0][caller], -1)
	add(m.bodies[1][caller], 1)
	for _, callee := range caller.GaveUp {
		add(m.bodies[1][callee], 1)
	}
	return slices.DeleteFunc(candidates, func(callee *Function) bool {
		var size, matched int64
		for opcode, n := range m.bodies[0][callee].opcodes {
			size += n
			matched += min(n, max(gained[opcode], 0))
		}
		return size == 0 || 2*matched < min(size, growth)
	})
}

// Inlining says with which callees a function is netted, and what its own size did. It is "" if there are none.
func (f *Function) Inlining() string {
	var clauses []string
	if len(f.Absorbed) > 0 {
		clauses = append(clauses, "absorbed "+spellCallees(f.Absorbed))
	}
	if len(f.GaveUp) > 0 {
		clauses = append(clauses, "gave up "+spellCallees(f.GaveUp))
	}
	if len(clauses) == 0 {
		return ""
	}
	own := f.ownSize()
	clauses = append(clauses, fmt.Sprintf("alone %s → %s", text.Count(own.Base), text.Count(own.Head)))
	return strings.Join(clauses, "; ")
}

// spellCallees names the largest.
func spellCallees(callees []*Function) string {
	largest := slices.MaxFunc(callees, func(a, b *Function) int {
		return cmp.Compare(distance(a.ownSize().Delta()), distance(b.ownSize().Delta()))
	})
	name := text.Clip(text.Demangle(largest.Name), 40)
	if len(callees) == 1 {
		return name
	}
	return name + " and " + text.Count(int64(len(callees)-1)) + " more"
}

func namesOf(functions []*Function) (names []string) {
	for _, f := range functions {
		names = append(names, f.Name)
	}
	return names
}

// inlinedTable lists the callees that are netted.
func (c *Comparison) inlinedTable() page.Table {
	columns := []page.Column{number("own size"), prose("inlining")}
	t := c.list("Counted with their callers", columns, func(f *Function) []string {
		where := "only the base has it"
		if gone(f.Base) {
			where = "only the head has it"
		}
		return []string{f.ownSize().String(), where}
	}, Inlined)
	t.Folded = true
	return t
}
