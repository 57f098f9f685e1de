package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxSlotUses is how many uses a slot may have, to be replaced by another object.
const maxSlotUses = 128

// A slotLife is what happens to a slot, at any offset, apart from one copy.
type slotLife struct {
	pointers []ir.Value
	users    []ir.Value
	markers  []ir.Value
	capture  analysis.Capture
	written  bool
}

// trace fails if the slot is not a plain one of the entry block, with this size and few uses.
func (l *slotLife) trace(f *ir.Func, slot, except ir.Value, size int64) bool {
	if f.Op(slot) != ir.OpAlloca || f.BlockOf(slot) != f.Entry() {
		return false
	}
	*l = slotLife{pointers: append(l.pointers[:0], slot), users: l.users[:0], markers: l.markers[:0]}
	for i := 0; i < len(l.pointers); i++ {
		for use := range f.Uses(l.pointers[i]) {
			switch user := f.User(use); {
			case len(l.pointers)+len(l.users)+len(l.markers) > maxSlotUses:
				return false
			case f.Op(user) == ir.OpGEP, f.Op(user) == ir.OpBitcast:
				l.pointers = append(l.pointers, user)
			case f.IsLifetime(user):
				l.markers = append(l.markers, user)
			case user != except:
				l.users = append(l.users, user)
				l.capture, l.written = max(l.capture, analysis.CaptureBy(f, use)), l.written || !onlyReads(f, use)
			}
		}
	}
	n, known := slotSize(f, slot)
	return known && n == size
}

func onlyReads(f *ir.Func, use ir.Use) bool {
	switch user, i := f.User(use), f.UseIndex(use); {
	case isCopy(f, user):
		return i == argSource
	case f.Op(user).IsCall() && i < len(f.CallArgs(user)):
		arg := f.ArgPromises(user, i)
		return arg.Has(ir.ByVal) || arg.Memory&f.Memory(user)&ir.AnyWrite == 0
	default:
		return f.Op(user) == ir.OpLoad
	}
}

// elideCopy removes a copy that fills a whole slot, and the slot, if the source can take its place.
func (p *deadStores) elideCopy(call ir.Value) {
	f := p.Func
	slot, source := f.Arg(call, argTarget), f.Arg(call, argSource)
	size, _ := f.IntValue(f.Arg(call, argLength))
	if slot == source || f.Type(slot) != f.Type(source) || !p.target.trace(f, slot, call, size) {
		return
	}
	switch align := slotAddress(f, slot).align; {
	case p.isReadOnlyCopy(source, size, align):
		p.Count(constantSlot)
	case p.source.trace(f, source, call, size) && p.isMove(call):
		f.SetAlign(source, max(align, slotAddress(f, source).align))
		f.Prepend(f.Entry(), source)
		// The copy kept apart accesses whose tags say that they never meet.
		for _, user := range p.source.users {
			f.KeepAttachments(user, func(a ir.Attachment) bool { return a.Kind != "tbaa" && a.Kind != "noalias" && a.Kind != "alias.scope" })
		}
		p.target.markers = append(p.target.markers, p.source.markers...)
		p.Count(movedSlot)
	default:
		return
	}
	for _, marker := range p.target.markers {
		f.Erase(marker)
	}
	f.Erase(call)
	f.Replace(slot, source)
}

// isReadOnlyCopy reports whether the target is only read, and the source never changes and can be read wherever the target is.
func (p *deadStores) isReadOnlyCopy(source ir.Value, size int64, align uint64) bool {
	l := p.aliases.At(source, size)
	return !p.target.written && p.target.capture == analysis.CapturesNothing && p.Func.BlockOf(source) == 0 &&
		p.aliases.IsConstant(&l) && safeAddress(p.Func, source, size).align >= align
}

// isMove reports whether the life of the source ends at a copy and that of the
// target begins there, and nobody could see that the two have one address.
func (p *deadStores) isMove(call ir.Value) bool {
	if p.source.capture > analysis.CapturesAddress || p.source.capture != analysis.CapturesNothing && p.target.capture != analysis.CapturesNothing {
		return false
	}
	return !slices.ContainsFunc(p.source.users, func(v ir.Value) bool { return !p.aliases.NeverFollows(v, call) }) &&
		!slices.ContainsFunc(p.target.users, func(v ir.Value) bool { return !p.aliases.NeverFollows(call, v) })
}
