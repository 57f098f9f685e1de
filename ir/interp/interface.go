package interp

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A Loss is a symbol of a module on which other modules can no longer rely as they did.
type Loss struct {
	Symbol string
	Reason string
}

// The arrays of functions that run as a program starts and ends.
const (
	constructors = "llvm.global_ctors"
	destructors  = "llvm.global_dtors"
)

// Losses compares what two modules offer to others: functions, variables and aliases with their types, linkage and initial values,
// constructors, and the state that is kept between calls. If there are exports, only those need stay visible. They may have wildcards.
func Losses(before, after *ir.Module, exports []string) (losses []Loss) {
	units := [2]*unit{newUnit(before), newUnit(after)}
	start := newStart(units)
	for g, x := range before.Globals() {
		if x.IsDeclaration() || x.Linkage == ir.AvailableExternally || strings.HasPrefix(x.Name, "llvm.") {
			continue
		}
		y := units[optimised].named(x.Name)
		var reason string
		if needed := !x.Linkage.IsLocal() && (len(exports) == 0 || isListed(exports, x.Name)); needed {
			reason = lossOf(units, x, y)
		} else if x.Linkage.IsLocal() && units[optimised].usesUndefined(x.Name) {
			reason = "the output uses it, and no longer defines it"
		}
		// The name of a private constant means nothing, and a number may now be another's.
		keepsName := x.Linkage != ir.Private || (!x.Constant && ir.DisplayName(x.Name) == x.Name)
		if reason == "" && x.Kind != ir.GlobalFunc && y.Init != 0 && keepsName {
			reason = start.compareValue(g)
		}
		if reason != "" {
			losses = append(losses, Loss{x.Name, reason})
		}
	}
	return slices.Concat(losses, start.losses, retainedLosses(units), forgetfulFunctions(units))
}

func (u *unit) usesUndefined(name string) bool {
	g := u.LookupGlobal(name)
	if g == 0 || !u.GlobalInfo(g).IsDeclaration() {
		return false
	}
	uses := u.usesOf(g)
	return uses.escapes || uses.lent || uses.loaded || len(uses.stores)+len(uses.calls) > 0
}

func isListed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern is a name
		return matches || pattern == name
	})
}

// lossOf compares the two definitions of a symbol that other modules can name.
func lossOf(units [2]*unit, x, y *ir.GlobalInfo) string {
	discardable := x.Linkage == ir.LinkOnce || x.Linkage == ir.LinkOnceODR // whoever uses one has a copy
	switch {
	case y.Name == "" && discardable:
		return ""
	case y.Name == "" || y.IsDeclaration() || y.Linkage == ir.AvailableExternally:
		return "the output does not define it"
	case !keepsLinkage(x.Linkage, y.Linkage):
		return fmt.Sprintf("its linkage was %s, and is now %s", cmp.Or(x.Linkage, "external"), cmp.Or(y.Linkage, "external"))
	case x.Visibility != y.Visibility && !y.Linkage.IsLocal():
		return fmt.Sprintf("its visibility was %s, and is now %s", cmp.Or(x.Visibility, "default"), cmp.Or(y.Visibility, "default"))
	case x.DLLStorage != y.DLLStorage || (x.ThreadLocal == "") != (y.ThreadLocal == "") || x.AddrSpace != y.AddrSpace:
		return "its kind of storage has changed"
	}
	// A function and an alias of one like it may take each other's place.
	a, b := units[original], units[optimised]
	x, y = definitionOf(a, x), definitionOf(b, y)
	switch {
	case x.Kind != y.Kind:
		return "it is another kind of symbol now"
	case x.Section != y.Section && x.Section != "":
		return "it has left the section " + x.Section
	case x.Kind == ir.GlobalFunc:
		return lossOfFunction(a, b, x, y)
	case x.Kind != ir.GlobalVar || !a.HasFixedSize(x.ValueType) || !b.HasFixedSize(y.ValueType):
	case a.SizeOf(x.ValueType) != b.SizeOf(y.ValueType):
		return fmt.Sprintf("it had %d bytes, and now has %d", a.SizeOf(x.ValueType), b.SizeOf(y.ValueType))
	case cmp.Or(y.Align, b.AlignOf(y.ValueType)) < cmp.Or(x.Align, a.AlignOf(x.ValueType)):
		return "it is less aligned than it was"
	case y.Constant && !x.Constant && len(droppedConstructors(units)) == 0:
		return "it has become a constant"
	}
	return ""
}

func definitionOf(u *unit, g *ir.GlobalInfo) *ir.GlobalInfo {
	if target, offset, ok := u.ConstAddress(g.Init); g.Kind == ir.GlobalAlias && ok && offset == 0 {
		return u.GlobalInfo(aliasee(u.Module, target))
	}
	return g
}

// keepsLinkage allows what makes no difference to a linker's choice: a copy that may be dropped may as well stay.
func keepsLinkage(before, after ir.Linkage) bool {
	return before == after || (before == ir.LinkOnceODR && after == ir.WeakODR) || (before == ir.LinkOnce && after == ir.WeakAny)
}

func lossOfFunction(a, b *unit, x, y *ir.GlobalInfo) string {
	s, t := a.Signature(x.Sig), b.Signature(y.Sig)
	before, after := a.TypeString(x.ValueType), b.TypeString(y.ValueType)
	if before != after && !sameTypes(a, b, x.ValueType, y.ValueType) {
		return fmt.Sprintf("its type was %s, and is now %s", before, after)
	}
	const passing = ir.ZeroExt | ir.SignExt | ir.InReg | ir.ByVal | ir.StructRet | ir.SwiftErrorArg | ir.InAllocaArg
	same := s.CallConv == t.CallConv && (a.AttrSet(s.Result).Facts^b.AttrSet(t.Result).Facts)&passing == 0
	for i := range a.TypeInfo(x.ValueType).Fields {
		same = same && (a.AttrSet(s.Param(i)).Facts^b.AttrSet(t.Param(i)).Facts)&passing == 0
	}
	return subjectIf(!same, "it takes its arguments or gives its result in another way")
}

// retainedLosses returns the symbols that llvm.used keeps for others, and that are gone.
func retainedLosses(units [2]*unit) (losses []Loss) {
	u := units[original]
	if used := u.named("llvm.used"); used.Init != 0 {
		u.eachGlobal(used.Init, func(g ir.Global) {
			x := u.GlobalInfo(g)
			mayGo := x.Linkage == ir.Internal || x.Linkage == ir.LinkOnce || x.Linkage == ir.LinkOnceODR // or it is lost already
			if mayGo && units[optimised].named(x.Name).Name == "" {
				losses = append(losses, Loss{x.Name, "the output does not define it, although it is marked as used"})
			}
		})
	}
	return losses
}

// A structor is an entry of the constructors or destructors.
type structor struct {
	priority uint64
	name     string
}

// structors returns those of an array in the order in which they run.
func (u *unit) structors(array string) (list []structor) {
	for _, entry := range u.ConstInfo(u.named(array).Init).Elems {
		if g, _, ok := u.ConstAddress(u.ConstElem(entry, 1)); ok {
			list = append(list, structor{u.ConstInfo(u.ConstElem(entry, 0)).Bits, u.GlobalInfo(g).Name})
		}
	}
	slices.SortStableFunc(list, func(a, b structor) int { return cmp.Compare(a.priority, b.priority) })
	return list
}

func droppedStructors(units [2]*unit, array string) []structor {
	kept := units[optimised].structors(array)
	return slices.DeleteFunc(units[original].structors(array), func(s structor) bool { return slices.Contains(kept, s) })
}

func droppedConstructors(units [2]*unit) []structor { return droppedStructors(units, constructors) }
