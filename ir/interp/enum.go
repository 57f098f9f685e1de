package interp

import "github.com/optbench/optbench/ir"

// payloadOffset returns how many cells of an enum come before the payload of a case.
func (u *unit) payloadOffset(enum ir.Type, tag uint64) (offset int32) {
	for _, field := range u.TypeInfo(enum).Fields[:1+tag] {
		offset += u.cells(field)
	}
	return offset
}

// makeEnum leaves the fields of the other cases poison.
func (m *machine) makeEnum(p *program, in *inst, z []cell) {
	fill(z, cell{poison: true})
	z[0] = cell{bits: m.args[0].bits}
	copy(z[p.unit.payloadOffset(p.f.Type(in.value), z[0].bits):], m.args[1:])
}

func (m *machine) payload(p *program, in *inst, z []cell) {
	tag := uint64(p.f.Immediate(in.value))
	if m.definite(m.args[0]) != tag {
		m.undefined("the payload of another case is read", m.args[0])
	}
	copy(z, m.args[p.unit.payloadOffset(p.f.Type(p.f.Arg(in.value, 0)), tag):])
}
