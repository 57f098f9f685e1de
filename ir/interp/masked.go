package interp

import (
	"strings"

	"github.com/optbench/optbench/ir"
)

// maskedModel serves llvm.masked.load, store, gather and scatter. Until LLVM 22 they had an operand for the alignment.
func maskedModel(u *unit, name string, fn *ir.TypeInfo) model {
	operation, _, _ := strings.Cut(name, ".")
	loads, scattered := operation == "load" || operation == "gather", operation == "gather" || operation == "scatter"
	if (!loads && !scattered && operation != "store") || len(fn.Fields) < 3 {
		return nil
	}
	vector := fn.Elem
	if !loads {
		vector = fn.Fields[0]
	}
	lanes, lane := u.lanes(vector), u.shape(u.Scalar(vector))
	if u.shape(vector) == nil || u.shape(vector).bitPacked || len(lane.leaves) != 1 {
		return nil
	}
	return func(m *library, z, args []cell) {
		values, pointers, mask := args[:lanes], args[lanes:], args[len(args)-lanes:]
		if loads {
			copy(z, args[len(args)-lanes:])
			values, pointers, mask = z, args, args[len(args)-2*lanes:]
		}
		for i := range lanes {
			pointer := advance(pointers[0], uint64(i)*lane.size)
			if scattered {
				pointer = pointers[i]
			}
			switch {
			case m.definite(mask[i]) == 0:
			case loads:
				m.load(pointer, lane, 1, noAnnotation, values[i:i+1])
			default:
				m.store(pointer, lane, 1, accessClass{}, values[i:i+1])
			}
		}
	}
}
