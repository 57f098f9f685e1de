package managed

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/optbench/optbench/ir"
)

// A site builds the constant that describes a frame state to the runtime. All
// that is known before the program runs goes there, where it takes no code.
type site struct {
	letters, key []byte
	fields       []ir.Const
	types        []ir.Type
	live         []ir.Value
}

// arguments returns those of runtime$deopt: the site, then the values that it cannot hold.
func (s *site) arguments(f *ir.Func, guard ir.Value) []ir.Value {
	s.letters, s.key, s.fields, s.live = s.letters[:0], s.key[:0], append(s.fields[:0], 0), append(s.live[:0], 0)
	for _, v := range f.FrameState(guard) {
		letter, object := letterOf(f.Type(v)), f.ObjectOf(v)
		switch op := f.Op(v); {
		case op.IsUndefined():
			letter = '-'
		case op == ir.OpInt, op == ir.OpFloat:
			s.fields, s.key = append(s.fields, f.ConstOf(v)), binary.LittleEndian.AppendUint64(s.key, f.Bits(v))
		case object != ir.Object{}:
			s.fields = append(s.fields, f.Module.ObjectConst(object))
			s.key = fmt.Appendf(s.key, "%q%d ", f.Module.GlobalInfo(object.Global).Name, object.Offset)
		default:
			letter, s.live = letter-'A'+'a', append(s.live, v)
		}
		s.letters = append(s.letters, letter)
	}
	s.live[0] = f.Address(s.global(f.Module))
	return s.live
}

func letterOf(t ir.Type) byte {
	switch t {
	case ir.I1:
		return 'B'
	case ir.I16:
		return 'C'
	case ir.I32:
		return 'W'
	case ir.I64:
		return 'L'
	case ir.Double:
		return 'D'
	}
	return 'P'
}

// global names a site after its contents, so that the name does not depend on which function asks first.
func (s *site) global(m *ir.Module) ir.Global {
	s.letters = append(s.letters, 0)
	s.fields[0], s.types, s.key = m.BytesConst(string(s.letters)), s.types[:0], append(s.key, s.letters...)
	for _, c := range s.fields {
		s.types = append(s.types, m.ConstInfo(c).Type)
	}
	t := m.StructType(s.types...)
	return m.AddGlobal(ir.GlobalInfo{
		Name: fmt.Sprintf("deopt.site.%.12x", sha256.Sum256(s.key)), Linkage: ir.Private, UnnamedAddr: "unnamed_addr",
		Constant: true, ValueType: t, Init: m.AggregateConst(t, s.fields...), Align: m.AlignOf(t), OnDemand: true,
	})
}
