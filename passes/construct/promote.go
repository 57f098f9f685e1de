package construct

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// Promotable reports whether an alloca is only loaded and stored, with one
// type, and neither volatile nor atomic. Lifetime markers do not matter.
func Promotable(f *ir.Func, slot ir.Value) bool {
	_, ok := contentType(f, slot)
	return ok
}

func contentType(f *ir.Func, slot ir.Value) (t ir.Type, ok bool) {
	if f.Flags(slot) != 0 || f.NumArgs(slot) > 0 && !f.IsInt(f.Arg(slot, 0), 1) {
		return 0, false
	}
	for user := range f.Users(slot) {
		switch op := f.Op(user); {
		case op == ir.OpLoad, op == ir.OpStore && f.Arg(user, 0) != slot:
			if f.IsOrdered(user) || t != 0 && t != f.AccessType(user) {
				return 0, false
			}
			t = f.AccessType(user)
		case !f.IsLifetime(user):
			return 0, false
		}
	}
	if t == 0 {
		t = f.ElemType(slot)
	}
	return t, true
}

// A Promoter turns stack slots into SSA values. The zero Promoter is ready.
type Promoter struct {
	f        *ir.Func
	builder  Builder
	slots    []slot
	slotOf   []int32 // by value: index in slots, plus one
	accesses []access
	loaded   []ir.Value // by load: what it reads, which may be another load
}

type slot struct {
	alloca       ir.Value
	typ          ir.Type
	block        ir.Block // the last in which the walk met the slot
	value        ir.Value // what it held there
	writes, asks int32    // the heads of two lists of accesses
}

// An access is the last value stored in a block, or a load that no store in its block answers.
type access struct {
	block ir.Block
	value ir.Value
	next  int32
}

// Promote replaces those of the allocas that are [Promotable]. It returns
// their number and that of the phis it added, in time linear in the function.
func (p *Promoter) Promote(f *ir.Func, analyses *analysis.Cache, allocas []ir.Value) (promoted, phis int) {
	p.f, p.slots, p.accesses = f, p.slots[:0], append(p.accesses[:0], access{})
	for _, alloca := range allocas {
		if t, ok := contentType(f, alloca); ok {
			p.slots = append(p.slots, slot{alloca: alloca, typ: t})
		}
	}
	if len(p.slots) == 0 {
		return 0, 0
	}
	p.slotOf, p.loaded = reuse.Zeroed(p.slotOf, f.NumValues()), reuse.Zeroed(p.loaded, f.NumValues())
	for i, s := range p.slots {
		p.slotOf[s.alloca] = int32(i + 1)
	}
	for _, b := range analyses.Dominators(f).TreeOrder() {
		p.forwardWithin(b)
	}
	p.builder.Reset(f)
	searching := false
	for i := range p.slots {
		s := &p.slots[i]
		if s.asks == 0 || p.answerFromEntry(s) {
			continue
		}
		if !searching {
			searching = true
			p.builder.UseDominators(analyses)
		}
		p.answer(s)
	}
	for _, s := range p.slots {
		p.erase(s)
	}
	return len(p.slots), p.builder.Finish()
}

// slotAt returns the slot that an address is, or nil.
func (p *Promoter) slotAt(address ir.Value) *slot {
	if int(address) >= len(p.slotOf) || p.slotOf[address] == 0 {
		return nil
	}
	return &p.slots[p.slotOf[address]-1]
}

// forwardWithin does all that needs no look beyond b, and lists the rest.
func (p *Promoter) forwardWithin(b ir.Block) {
	f := p.f
	for v := range f.Insts(b) {
		switch op := f.Op(v); {
		case op == ir.OpLoad:
			if s := p.slotAt(f.Pointer(v)); s != nil {
				p.read(s, b, v)
			}
		case op == ir.OpStore:
			if s := p.slotAt(f.Pointer(v)); s != nil {
				p.write(s, b, f.Arg(v, 0))
				f.Erase(v)
			}
		case op == ir.OpAlloca && b != f.Entry():
			if s := p.slotAt(v); s != nil {
				p.write(s, b, f.Undef(s.typ))
			}
		case f.Intrinsic(v) == ir.LifetimeStart:
			// A slot begins each life undef, so a loop need not carry its old value around.
			if s := p.slotAt(f.LifetimeSlot(v)); s != nil {
				p.write(s, b, f.Undef(s.typ))
			}
		}
	}
}

func (p *Promoter) read(s *slot, b ir.Block, load ir.Value) {
	if s.block == b {
		p.f.Replace(load, s.value)
		return
	}
	s.block, s.value = b, load
	p.list(&s.asks, b, load)
}

func (p *Promoter) write(s *slot, b ir.Block, v ir.Value) {
	s.block, s.value = b, v
	if last := &p.accesses[s.writes]; last.block == b {
		last.value = v
	} else {
		p.list(&s.writes, b, v)
	}
}

func (p *Promoter) list(head *int32, b ir.Block, v ir.Value) {
	p.accesses = append(p.accesses, access{b, v, *head})
	*head = int32(len(p.accesses) - 1)
}

// answerFromEntry is [Promoter.answer] without a search, and reports whether it applies:
// to a slot that only the entry block writes, such as that of most parameters.
func (p *Promoter) answerFromEntry(s *slot) bool {
	entry, write := p.f.Entry(), p.accesses[s.writes]
	if write.block != entry { // the list begins with the latest
		return false
	}
	for a := p.accesses[s.asks]; a.block != 0; a = p.accesses[a.next] {
		if p.loaded[a.value] = write.value; a.block == entry {
			p.loaded[a.value] = p.f.Undef(s.typ)
		}
	}
	return true
}

// answer finds what the remaining loads of s read. They stay for now, since
// the values stored in other slots may be among them.
func (p *Promoter) answer(s *slot) {
	p.builder.Begin(s.typ)
	for a := p.accesses[s.writes]; a.block != 0; a = p.accesses[a.next] {
		p.builder.Define(a.block, a.value)
	}
	for a := p.accesses[s.asks]; a.block != 0; a = p.accesses[a.next] {
		p.loaded[a.value] = p.builder.AtStart(a.block)
	}
}

// erase removes a slot, its markers, its loads, and any stores in unreachable code.
func (p *Promoter) erase(s slot) {
	f := p.f
	for user := f.FirstUser(s.alloca); user != 0; user = f.FirstUser(s.alloca) {
		if p.loaded[user] != 0 {
			f.ReplaceUses(user, p.resolve(user))
		}
		f.Erase(user)
	}
	f.Erase(s.alloca)
}

// resolve follows a load to the value that is no load of a slot, and shortens the path.
func (p *Promoter) resolve(load ir.Value) ir.Value {
	v := load
	for int(v) < len(p.loaded) && p.loaded[v] != 0 {
		v = p.loaded[v]
	}
	for load != v {
		load, p.loaded[load] = p.loaded[load], v
	}
	return v
}
