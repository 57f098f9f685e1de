package ir

import (
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir/internal/graphhash"
)

// moduleHashes covers what may form cycles, and so cannot be hashed on demand.
type moduleHashes struct {
	target   uint64
	globals  []uint64
	metadata []uint64
}

func (k key) sum() uint64 { return xxhash.Sum64(k) }

// memoized computes a hash once. Two goroutines may both do so, with one result.
func memoized(slot *atomic.Uint64, compute func() uint64) uint64 {
	sum := slot.Load()
	if sum == 0 {
		sum = compute()
		slot.Store(sum)
	}
	return sum
}

func (m *Module) hashGraphs() {
	m.hashes.target = newKey().str(m.DataLayout()).str(m.Triple).sum()
	m.hashes.globals = graphhash.Sum(m.NumGlobals(), m.describeGlobal)
	m.hashes.metadata = graphhash.Sum(m.metadata.len(), m.describeMetadata)
}

// describeGlobal returns the hash of a global apart from the globals that it refers to.
func (m *Module) describeGlobal(id uint32, refer func(uint32)) uint64 {
	g := m.GlobalInfo(Global(id))
	k := append(newKey(), byte(g.Kind)).u32(g.AddrSpace).u64(g.Align).u64(m.typeHash(g.ValueType)).u64(m.sigHash(g.Sig))
	k = k.bit(g.Constant).bit(g.DSOLocal).bit(g.IsDeclaration()).str(string(g.Linkage)).str(g.Visibility).str(g.ThreadLocal)
	if g.Linkage != Private || !g.HasKnownContents() {
		k = k.str(g.Name)
	}
	if g.HasKnownContents() || g.Kind == GlobalAlias {
		k = k.u64(m.hashConst(g.Init, func(target Global) uint64 {
			refer(uint32(target))
			return 0
		}))
	}
	return k.sum()
}

func (m *Module) globalHash(g Global) uint64 {
	if int(g) < len(m.hashes.globals) && !m.GlobalInfo(g).OnDemand {
		return m.hashes.globals[g]
	}
	// The same as graphhash gives a node without references, whenever g was added.
	return graphhash.Leaf(m.describeGlobal(uint32(g), func(uint32) {}))
}

func (m *Module) describeMetadata(id uint32, refer func(uint32)) uint64 {
	info := m.MDInfo(MD(id))
	if info.Kind == MDSpecialized {
		return 0
	}
	for _, operand := range info.Operands {
		if m.MDInfo(operand).Kind != MDSpecialized {
			refer(uint32(operand))
		}
	}
	return append(newKey(), byte(info.Kind)).str(info.Text).u64(m.constHash(info.Value)).sum()
}

func (m *Module) metadataHash(md MD) uint64 {
	if int(md) < len(m.hashes.metadata) {
		return m.hashes.metadata[md]
	}
	// Added since, by InternMD, and so in no cycle.
	var parts []uint64
	own := m.describeMetadata(uint32(md), func(operand uint32) { parts = append(parts, m.metadataHash(MD(operand))) })
	return graphhash.Inner(own, parts)
}

func (m *Module) typeHash(t Type) uint64 {
	if !t.derived() {
		return uint64(t)
	}
	return m.derivedTypeHash(t)
}

func (m *Module) derivedTypeHash(t Type) uint64 {
	info := m.TypeInfo(t)
	return memoized(&info.hash, func() uint64 {
		k := append(newKey(), byte(t.Kind())).u64(m.typeHash(info.Elem)).u64(info.Len)
		k = k.bit(info.Packed).bit(info.Opaque).bit(info.Variadic).bit(info.Scalable)
		if t.Kind() == KindTarget {
			k = k.str(m.TypeString(t))
		}
		for _, field := range info.Fields {
			k = k.u64(m.typeHash(field))
		}
		return k.sum()
	})
}

// attrsHash adds up its parts, because the order of attributes means nothing.
func (m *Module) attrsHash(a Attrs) uint64 {
	set := m.AttrSet(a)
	return memoized(&set.hash, func() (sum uint64) {
		for _, attr := range set.expanded {
			sum += newKey().str(attr.Name).str(attr.Arg).u64(m.typeHash(attr.Type)).sum()
		}
		return sum
	})
}

func (m *Module) sigHash(id Sig) uint64 {
	if id == 0 {
		return 0
	}
	s := m.Signature(id)
	return memoized(s.hash, func() uint64 {
		k := newKey().u64(m.typeHash(s.Type)).str(s.CallConv).u64(m.attrsHash(s.Result)).u64(m.attrsHash(s.Func))
		for _, b := range s.Bundles {
			k = k.str(b.Tag).u32(uint32(b.Len))
		}
		for _, param := range s.Params {
			k = k.u64(m.attrsHash(param))
		}
		return k.sum()
	})
}

func (m *Module) constHash(c Const) uint64 {
	if c == 0 {
		return 0
	}
	return memoized(m.ConstInfo(c).hash, func() uint64 { return m.hashConst(c, m.globalHash) })
}

func (m *Module) hashConst(id Const, global func(Global) uint64) uint64 {
	c := m.ConstInfo(id)
	k := append(newKey(), byte(c.Kind), byte(c.Op), byte(c.Pred)).u32(uint32(c.Flags))
	k = k.u64(m.typeHash(c.Type)).u64(m.typeHash(c.ElemType))
	switch c.Kind {
	case ConstMetadata:
		k = k.u64(m.metadataHash(MD(c.Bits)))
	case ConstBlock:
		k = k.u64(c.Bits)
	default:
		k = k.u64(c.Bits).u64(xxhash.Sum64String(c.Data))
	}
	if c.Global != 0 {
		k = k.u64(global(c.Global))
	}
	for _, elem := range c.Elems {
		k = k.u64(m.hashConst(elem, global))
	}
	return k.sum()
}

// noAttachments is the hash of a list in which nothing has meaning.
const noAttachments = 1

var sourceOnlyMetadata = map[string]bool{"DIAssignID": true, "heapallocsite": true, "srcloc": true, "annotation": true}

func (m *Module) attachmentsHash(a *attachmentList) uint64 {
	return memoized(&a.hash, func() uint64 {
		sum := uint64(noAttachments)
		for _, attached := range a.list {
			if !sourceOnlyMetadata[attached.Kind] {
				sum += newKey().str(attached.Kind).u64(m.metadataHash(attached.Node)).sum()
			}
		}
		return sum
	})
}
