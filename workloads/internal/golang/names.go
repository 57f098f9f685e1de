package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/tools/go/ssa"
)

// go/ssa's own names will not do as symbols. Two local types may share one,
// and an instance is spelt with whichever alias of its type arguments came
// first, which depends on scheduling. Here identical types get one name, and
// different types different names.

// A localType is a type declared inside a function.
type localType struct {
	object  *types.TypeName
	ordinal int // among the local types of its package that have its name
}

// numberLocalTypes records the local types of a package, by position.
func (p *program) numberLocalTypes(info *types.Info) {
	var locals []*types.TypeName
	for _, object := range info.Defs {
		if name, ok := object.(*types.TypeName); ok && isLocal(name) {
			if _, named := name.Type().(*types.Named); named && !name.IsAlias() {
				locals = append(locals, name)
			}
		}
	}
	// The files of a package are parsed in order, so positions rise with them.
	slices.SortFunc(locals, func(a, b *types.TypeName) int { return cmp.Compare(a.Pos(), b.Pos()) })
	count := map[string]int{}
	for _, name := range locals {
		count[name.Name()]++
		p.localTypes.Store(name.Pos(), localType{name, count[name.Name()]})
	}
}

func isLocal(name *types.TypeName) bool {
	return name.Pkg() != nil && name.Parent() != name.Pkg().Scope()
}

// A caller is a function being lowered, and the chain of those that led to it.
type caller struct {
	syntax ast.Node
	symbol string
	parent *caller
}

// qualify keeps a package's symbols apart from runtime operations and intrinsics.
func qualify(pkg *types.Package, name string) string {
	if pkg == nil {
		return name
	}
	symbol := pkg.Path() + "." + name
	if strings.HasPrefix(symbol, "rt.") || strings.HasPrefix(symbol, "llvm.") {
		return "go$" + symbol
	}
	return symbol
}

func memberName(member types.Object) string {
	if member.Exported() {
		return member.Name()
	}
	return qualify(member.Pkg(), member.Name())
}

func (m *module) funcName(fn *ssa.Function) string {
	name := fn.Name()
	if parent := fn.Parent(); parent != nil {
		return m.funcName(parent) + name[strings.LastIndexByte(name, '$'):]
	}
	var receiver types.Type
	var suffix string
	switch {
	case fn.Signature.Recv() != nil:
		receiver = fn.Signature.Recv().Type()
	case strings.HasSuffix(name, "$thunk"):
		receiver, suffix = fn.Signature.Params().At(0).Type(), "$thunk"
	case strings.HasSuffix(name, "$bound"):
		receiver, suffix = fn.FreeVars[0].Type(), "$bound"
	case fn.Pkg != nil:
		return qualify(fn.Pkg.Pkg, name)
	default:
		return qualify(fn.Object().Pkg(), fn.Object().Name()) + m.typeArgs(fn.TypeArgs())
	}
	method := fn.Object()
	if name = method.Name(); method.Pkg() != packageOf(receiver) {
		name = memberName(method) // embedding can give a type two methods of one name
	}
	return "(" + m.typeName(receiver) + ")." + name + suffix
}

func packageOf(receiver types.Type) *types.Package {
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	if named, ok := types.Unalias(receiver).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}

func (m *module) typeArgs(args []types.Type) string {
	if len(args) == 0 {
		return ""
	}
	names := make([]string, len(args))
	for i, t := range args {
		names[i] = m.typeName(t)
	}
	return "[" + strings.Join(names, ",") + "]"
}

func (m *module) typeName(t types.Type) string {
	const longest = 160
	name, ok := m.typeNames[t]
	if !ok {
		if name = m.spell(types.Unalias(t)); len(name) > longest {
			name = fmt.Sprintf("%s#%016x", strings.ToValidUTF8(name[:longest/2], ""), xxhash.Sum64String(name))
		}
		m.typeNames[t] = name
	}
	return name
}

func (m *module) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		return qualify(t.Obj().Pkg(), t.Obj().Name()) + m.localSuffix(t.Obj()) + m.typeArgs(slices.Collect(t.TypeArgs().Types()))
	case *types.Pointer:
		return "*" + m.typeName(t.Elem())
	case *types.Slice:
		return "[]" + m.typeName(t.Elem())
	case *types.Array:
		return "[" + strconv.FormatInt(t.Len(), 10) + "]" + m.typeName(t.Elem())
	case *types.Map:
		return "map[" + m.typeName(t.Key()) + "]" + m.typeName(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan(", types.SendOnly: "chan<-(", types.RecvOnly: "<-chan("}[t.Dir()] + m.typeName(t.Elem()) + ")"
	case *types.Signature:
		return "func" + m.spellTuple(t.Params(), t.Variadic()) + m.spellTuple(t.Results(), false)
	case *types.Struct:
		return m.spellStruct(t)
	case *types.Interface:
		if t.NumMethods() == 0 {
			return "any"
		}
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, m.methodName(method))
		}
		return "interface{" + strings.Join(methods, ";") + "}"
	}
	panic(fmt.Sprintf("the type %s has no name", t))
}

// methodName is the same for two methods if one can stand in for the other.
func (m *module) methodName(method types.Object) string {
	return memberName(method) + " " + m.typeName(method.Type())
}

func (m *module) spellTuple(tuple *types.Tuple, variadic bool) string {
	var names []string
	for v := range tuple.Variables() {
		names = append(names, m.typeName(v.Type()))
	}
	if variadic {
		names[len(names)-1] += "..."
	}
	return "(" + strings.Join(names, ",") + ")"
}

func (m *module) spellStruct(t *types.Struct) string {
	fields := make([]string, t.NumFields())
	for i := range fields {
		field, between := t.Field(i), " "
		if field.Embedded() {
			between = "="
		}
		fields[i] = memberName(field) + between + m.typeName(field.Type())
		if tag := t.Tag(i); tag != "" {
			fields[i] += strconv.Quote(tag)
		}
	}
	return "struct{" + strings.Join(fields, ";") + "}"
}

// localSuffix tells apart the local types that have one name. Each instance of
// a generic function has copies of its own, which are reached only through it.
func (m *module) localSuffix(name *types.TypeName) string {
	entry, ok := m.program.localTypes.Load(name.Pos())
	if !ok {
		return ""
	}
	local := entry.(localType)
	suffix := "#" + strconv.Itoa(local.ordinal)
	if name == local.object {
		return suffix
	}
	for c := m.caller; c != nil; c = c.parent {
		if c.syntax != nil && c.syntax.Pos() <= name.Pos() && name.Pos() < c.syntax.End() {
			return suffix + "@" + c.symbol
		}
	}
	panic("the local type " + name.Name() + " was met outside its function")
}
