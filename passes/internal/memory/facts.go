package memory

import (
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

const (
	// maxCandidates is how many facts about one address are tried for a type that fits.
	maxCandidates = 4
	// maxFields is how many fields of a loaded or stored struct get facts of their own.
	maxFields = 8
)

type factID int32

// A fact is a load or a store, taken as a witness of what an address holds in one version of memory.
type fact struct {
	inst         ir.Value
	block        ir.Block
	version      analysis.Version
	history      int32
	older        factID // about the same address, and dominating
	previous     factID // about the same address, in the order of the walk
	offset, size int64  // where in the value the address is, and how long the value is
}

// A history is all the facts about one address.
type history struct {
	address    analysis.Address
	dominating factID
	latest     factID
	count      int32
}

// facts is an open-addressed table of histories.
type facts struct {
	all       []fact
	histories []history
	table     []int32
}

func (t *facts) reset(f *ir.Func) {
	t.all, t.histories = append(t.all[:0], fact{}), append(t.histories[:0], history{})
	t.table = reuse.Zeroed(t.table, 8<<bits.Len(uint(f.NumInsts()/8)))
}

func (t *facts) entry(a analysis.Address) *int32 {
	const odd = 0x9E3779B97F4A7C15
	for i := ((uint64(a.Base)<<32|uint64(a.Index))*odd + uint64(a.Offset)) * odd >> 32; ; i++ {
		if e := &t.table[i&uint64(len(t.table)-1)]; *e == 0 || t.histories[*e].address == a {
			return e
		}
	}
}

// of returns the history of an address, and starts one if there is none.
func (t *facts) of(a analysis.Address) int32 {
	if 2*len(t.histories) >= len(t.table) {
		t.table = reuse.Zeroed(t.table, 2*len(t.table))
		for i := 1; i < len(t.histories); i++ {
			*t.entry(t.histories[i].address) = int32(i)
		}
	}
	e := t.entry(a)
	if *e == 0 {
		*e = int32(len(t.histories))
		t.histories = append(t.histories, history{address: a})
	}
	return *e
}

func (t *facts) add(known fact) factID {
	id, h := factID(len(t.all)), &t.histories[known.history]
	known.older, known.previous = h.dominating, h.latest
	h.dominating, h.latest = id, id
	h.count++
	t.all = append(t.all, known)
	return id
}

// record notes what a load or store shows of its own address, and of the fields after it.
func (p *memoryOpt) record(history int32, v ir.Value, l *analysis.Location, now analysis.Version) factID {
	f, m := p.Func, p.Func.Module
	known := fact{inst: v, block: f.BlockOf(v), version: now, history: history, size: l.Size}
	id := p.facts.add(known)
	if t := f.AccessType(v); t.IsAggregate() {
		for i := uint64(1); i < min(m.NumElems(t), maxFields); i++ {
			field := l.Address
			known.offset = int64(m.OffsetOf(t, i))
			field.Offset += known.offset
			known.history = p.facts.of(field)
			p.leave(known.history, known.block)
			p.facts.add(known)
		}
	}
	return id
}

// leave forgets the facts that do not dominate b. The walk never returns to where they do.
func (p *memoryOpt) leave(history int32, b ir.Block) factID {
	id := &p.facts.histories[history].dominating
	for *id != 0 && !p.dom.Dominates(p.facts.all[*id].block, b) {
		*id = p.facts.all[*id].older
	}
	return *id
}

// dominating returns the nearest fact above the walk that gives a t for a location, or nil.
func (p *memoryOpt) dominating(history int32, b ir.Block, l *analysis.Location, t ir.Type) *fact {
	id := p.leave(history, b)
	for i := 0; i < maxCandidates && id != 0; i++ {
		known := &p.facts.all[id]
		if known.offset+l.Size <= known.size && p.contents(known).yields(p.Func, t) {
			return known
		}
		id = known.older
	}
	return nil
}

// contents returns the value that a fact saw. It has none if its store was overwritten.
func (p *memoryOpt) contents(known *fact) contents {
	switch f := p.Func; {
	case f.Op(known.inst) == ir.OpStore:
		return contents{value: f.Arg(known.inst, 0), offset: known.offset, rewrite: forwardedStore}
	default:
		return contents{value: p.survivor(known.inst), offset: known.offset, rewrite: forwardedLoad}
	}
}

// survivor follows a load to what has replaced it, and returns 0 if nothing has.
func (p *memoryOpt) survivor(load ir.Value) ir.Value {
	v := load
	for v != 0 && p.Func.Op(v) == ir.OpErased {
		if int(v) >= len(p.replacedBy) {
			return 0
		}
		v = p.replacedBy[v]
	}
	if v != load {
		p.replacedBy[load] = v
	}
	return v
}
