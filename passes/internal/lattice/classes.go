package lattice

import (
	"math"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// maxDepth bounds the ancestors of a class, and with them the lattice's height.
const maxDepth = 64

// builtinKinds divides the instances of each of the runtime's classes. Bool is
// the one subclass that the runtime defines itself.
var builtinKinds = [...]struct{ exact, subclasses kinds }{
	ir.IntClass:    {exactInt, intSubclass},
	ir.BoolClass:   {Bool.kinds, 0},
	ir.FloatClass:  {exactFloat, floatSubclass},
	ir.StringClass: {exactString, stringSubclass},
	ir.TupleClass:  {exactTuple, tupleSubclass},
	ir.ListClass:   {exactList, listSubclass},
	ir.RecordClass: {record, 0},
	ir.NoneClass:   {noneObject, 0},
	ir.TypeClass:   {typeObject, 0},
	ir.CodeClass:   {code, 0},
}

// A class is one that the module defines.
type class struct {
	address ir.Object
	name    string
	parent  *class // nil for a root, or a direct subclass of one of the runtime's
	depth   int
	kind    kinds // 0 if its ancestry is not all in sight
	final   bool  // the world is closed here, and it has no subclass
	next    *class
}

// derivesFrom reports whether c is ancestor or below it. All derive from nil.
func (c *class) derivesFrom(ancestor *class) bool {
	if ancestor == nil {
		return true
	}
	for c != nil && c.depth > ancestor.depth {
		c = c.parent
	}
	return c == ancestor
}

func commonAncestor(c, d *class) *class {
	for c != nil && d != nil && c != d {
		if c.depth < d.depth {
			c, d = d, c
		}
		c = c.parent
	}
	if c != d {
		return nil
	}
	return c
}

// Classes makes the types of one module's classes and constant objects.
// It needs [Classes.Reset] before its first use.
type Classes struct {
	module   *ir.Module
	epoch    uint64 // counts modules, so that the table need not be cleared
	byGlobal []classList
	members  []ir.Object
}

// A classList links the classes that lie within one global.
type classList struct {
	epoch uint64
	first *class
}

// Reset turns to the module m. What was learnt is kept if it is the same.
func (cs *Classes) Reset(m *ir.Module) {
	if cs.module != m {
		cs.module = m
		cs.epoch++
	}
}

// Instances returns the type of the pointers that pass rt.isa with this class
// and mode. If the class or one of its ancestors is out of sight, the type
// also has pointers that do not pass, and precise is false.
func (cs *Classes) Instances(address ir.Object, mode ir.Mode) (t Type, precise bool) {
	t, precise = cs.instances(address, mode&ir.ExactClass != 0)
	if mode&ir.OrNull != 0 {
		t.kinds |= null
	}
	return t, precise
}

func (cs *Classes) instances(address ir.Object, exact bool) (t Type, precise bool) {
	if address.Global == 0 {
		return NonNull, false
	}
	if b := cs.module.AsBuiltin(address); b.IsClass() {
		switch k := builtinKinds[b]; {
		case exact:
			return Type{kinds: k.exact}, true
		case b == ir.IntClass:
			return Type{kinds: k.exact | k.subclasses | Bool.kinds}, true
		default:
			return Type{kinds: k.exact | k.subclasses}, true
		}
	}
	switch c := cs.lookUp(address); {
	case c.kind == 0:
		return NonNull, false
	case exact || c.final:
		return Type{kinds: c.kind, level: exactClass, class: c}, true
	default:
		return Type{kinds: c.kind, class: c}, true
	}
}

// Constant returns the type of a constant object, and Top if its class is not known.
func (cs *Classes) Constant(o ir.Object) Type {
	m := cs.module
	switch m.AsBuiltin(o) {
	case ir.NoneObject:
		return None
	case ir.TrueObject:
		return True
	case ir.FalseObject:
		return False
	}
	t, precise := cs.instances(m.ClassOf(o), true)
	switch {
	case !precise:
		return Top
	case t == Int: // numbers have no identity
		if n, known := m.IntAt(o, 0); known {
			return IntOf(n)
		}
	case t == Float:
		if info := m.ConstInfo(m.FieldAt(o, 0, ir.Double)); info.Kind == ir.ConstFloat {
			return FloatOf(math.Float64frombits(info.Bits))
		}
	case t != Bool && t != None && o.Offset == int64(int32(o.Offset)):
		t.level, t.bits = oneObject, uint64(o.Global)<<32|uint64(uint32(o.Offset))
	}
	return t
}

func (cs *Classes) lookUp(address ir.Object) *class {
	if c := cs.find(address); c != nil {
		return c
	}
	// Define it from the top down. A cycle or too long a chain never reaches a root.
	chain := append(make([]ir.Object, 0, maxDepth), address)
	for {
		parent, known := cs.module.ParentOf(chain[len(chain)-1])
		if !known || parent.Global == 0 || cs.module.AsBuiltin(parent) != 0 || cs.find(parent) != nil {
			break
		}
		if len(chain) == maxDepth {
			return cs.add(address)
		}
		chain = append(chain, parent)
	}
	for i := len(chain) - 1; i >= 0; i-- {
		cs.place(cs.add(chain[i]))
	}
	return cs.find(address)
}

func (cs *Classes) find(address ir.Object) *class {
	if g := int(address.Global); g < len(cs.byGlobal) && cs.byGlobal[g].epoch == cs.epoch {
		for c := cs.byGlobal[g].first; c != nil; c = c.next {
			if c.address == address {
				return c
			}
		}
	}
	return nil
}

func (cs *Classes) add(address ir.Object) *class {
	cs.byGlobal = scratch.Extend(cs.byGlobal, int(address.Global)+1)
	c, list := &class{address: address, name: cs.module.GlobalInfo(address.Global).Name}, &cs.byGlobal[address.Global]
	if list.epoch == cs.epoch {
		c.next = list.first
	}
	*list = classList{cs.epoch, c}
	return c
}

// place puts c under its parent, which has been placed.
func (cs *Classes) place(c *class) {
	m := cs.module
	parent, known := m.ParentOf(c.address)
	switch b := m.AsBuiltin(parent); {
	case !known || m.AsBuiltin(c.address) != 0:
		return
	case parent.Global == 0:
		c.kind = other
	case b.IsClass():
		c.kind = builtinKinds[b].subclasses
	case b == 0:
		if c.parent = cs.find(parent); c.parent.depth+1 < maxDepth {
			c.kind, c.depth = c.parent.kind, c.parent.depth+1
		}
	}
	cs.members, c.final = m.MembersOf(c.address, cs.members[:0])
	c.final = c.final && len(cs.members) == 0
}
