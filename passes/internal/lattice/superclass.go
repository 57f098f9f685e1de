package lattice

import "github.com/optbench/optbench/ir"

// Superclass returns the lowest class of the module of which every pointer of type t is an instance.
func (cs *Classes) Superclass(t Type) (class ir.Object, known bool) {
	if t.class == nil {
		return ir.Object{}, false
	}
	instances, precise := cs.Instances(t.class.address, 0)
	return t.class.address, precise && t.Within(instances)
}
