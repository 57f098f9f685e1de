package global

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const describedFunction pass.Rewrite = 0

// LibraryAttrs gives declarations of the C library's functions the attributes that the standard implies.
var LibraryAttrs = pass.Info{
	Name:     "library-attrs",
	Summary:  "Say what the C library's string and allocation functions do",
	Rewrites: []string{describedFunction: "known-function"},
	Scope:    pass.ModuleScope,
	New:      func() pass.Pass { return pass.Func(describeLibrary) },
}

// A libraryFunc returns and does not unwind. Its shape has a letter for the result and for each parameter:
//
//	v  nothing            p  a pointer that may be kept or returned
//	i  an integer         n  a pointer that is not kept
//	a  a new object       r  a pointer that is only read through, and not kept
type libraryFunc struct {
	shape    string
	accesses ir.Memory
}

// heap is the allocator's own state, and errno.
const heap = ir.ReadsHidden | ir.WritesHidden

var library = map[string]libraryFunc{
	"strlen":  {"ir", ir.ReadsArgs},
	"strnlen": {"iri", ir.ReadsArgs},
	"strcmp":  {"irr", ir.ReadsArgs},
	"strncmp": {"irri", ir.ReadsArgs},
	"memcmp":  {"irri", ir.ReadsArgs},
	"bcmp":    {"irri", ir.ReadsArgs},
	"strspn":  {"irr", ir.ReadsArgs},
	"strcspn": {"irr", ir.ReadsArgs},
	"strchr":  {"ppi", ir.ReadsArgs},
	"strrchr": {"ppi", ir.ReadsArgs},
	"memchr":  {"ppii", ir.ReadsArgs},
	"strstr":  {"ppr", ir.ReadsArgs},
	"strpbrk": {"ppr", ir.ReadsArgs},
	"strcpy":  {"ppr", argMemory},
	"strncpy": {"ppri", argMemory},
	"strcat":  {"ppr", argMemory},
	"malloc":  {"ai", heap},
	"calloc":  {"aii", heap},
	"free":    {"vn", argMemory | heap},
}

func describeLibrary(c *pass.Context) {
	m := c.Module
	for _, info := range m.Globals() {
		known, listed := library[info.Name]
		if !listed || info.Kind != ir.GlobalFunc || !info.IsDeclaration() || !known.fits(m, info) || !isBuiltin(m, info) {
			continue
		}
		if sig := known.describe(m, info.Sig); sig != info.Sig {
			info.Sig = sig
			c.Count(describedFunction)
		}
	}
}

// isBuiltin reports whether no function of the module says that the name may mean something else.
func isBuiltin(m *ir.Module, info *ir.GlobalInfo) bool {
	return !m.AttrSet(m.Signature(info.Sig).Func).Has(ir.NoBuiltin) && !slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool {
		return f.Attrs().Lists(`"no-builtins"`) || f.Attrs().Lists(`"no-builtin-`+info.Name+`"`)
	})
}

func (l libraryFunc) fits(m *ir.Module, info *ir.GlobalInfo) bool {
	fn := m.TypeInfo(info.ValueType)
	types := append([]ir.Type{fn.Elem}, fn.Fields...)
	return !fn.Variadic && slices.EqualFunc(types, []byte(l.shape), func(t ir.Type, letter byte) bool {
		return (t == ir.Void && letter == 'v') || (t.IsInt() && letter == 'i') || (t == ir.Ptr && strings.IndexByte("apnr", letter) >= 0)
	})
}

func (l libraryFunc) describe(m *ir.Module, id ir.Sig) ir.Sig {
	for i, letter := range l.shape[1:] {
		attrs := m.Signature(id).Param(i)
		if (letter == 'n' || letter == 'r') && !m.AttrSet(attrs).Lists("captures") && !m.AttrSet(attrs).Has(ir.NoCapture) {
			attrs = m.WithAttrs(attrs, ir.Attr{Name: "nocapture"})
		}
		if letter == 'r' && m.AttrSet(attrs).Memory == ir.AnyMemory {
			attrs = m.WithAccess(attrs, ir.AnyRead)
		}
		id = m.WithParamAttrs(id, i, attrs)
	}
	sig := *m.Signature(id)
	if stated := m.AttrSet(sig.Func); stated.Memory&^l.accesses != 0 || !stated.Has(ir.NoUnwind|ir.WillReturn) {
		sig.Func = m.WithAttrs(m.WithMemory(sig.Func, stated.Memory&l.accesses), ir.Attr{Name: "nounwind"}, ir.Attr{Name: "willreturn"})
	}
	if l.shape[0] == 'a' && !m.AttrSet(sig.Result).Has(ir.NoAlias) {
		sig.Result = m.WithAttrs(sig.Result, ir.Attr{Name: "noalias"})
	}
	return m.InternSig(sig)
}
