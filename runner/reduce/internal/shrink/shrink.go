// Package shrink cuts down a module of IR for as long as a test still holds.
//
// It is delta debugging. A strategy finds sites in the module, such as
// instructions or attributes, and can simplify any run of them. All the sites
// are tried at once, then each half, and so on down to single ones. An edit need
// not keep the meaning, nor even be valid: the test decides. It must make the
// module smaller, which is why reduction ends.
package shrink

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// A Test reports whether a valid module still shows the fault.
type Test func(text []byte) bool

// A strategy counts its sites in a module. edit returns the module with those
// from lo up to hi simplified, or nil.
type strategy func(text []byte) (sites int, edit func(lo, hi int) []byte)

type reducer struct {
	text []byte
	test Test
}

// Isolate returns the module with the one definition and what that refers to,
// if that passes the test, and else the module as it is.
func Isolate(text []byte, function int, test Test) []byte {
	r := reducer{text, test}
	if m, ok := load(text); ok {
		if alone := m.print(m.texts[function : function+1]); !r.try(prune(alone)) {
			r.try(alone)
		}
	}
	return r.text
}

// Module returns the smallest module that it finds to pass the test. If ctx is
// cancelled, that is the smallest so far.
func Module(ctx context.Context, text []byte, test Test) []byte {
	r := reducer{text, test}
	strategies := slices.Concat([]strategy{dropDefinitions}, rewrites(coarseRules), bodyEdits(), rewrites(fineRules))
	for last := []byte(nil); !bytes.Equal(last, r.text) && ctx.Err() == nil; {
		last = r.text
		r.try(reprint(r.text)) // the rules expect the printer's layout
		for _, s := range strategies {
			r.run(ctx, s)
			r.try(prune(r.text))
		}
	}
	// Edits of the text leave gaps among numbered values, which older releases of LLVM reject.
	if tidy := reprint(r.text); tidy != nil && test(tidy) {
		return tidy
	}
	return r.text
}

func reprint(text []byte) []byte {
	m, ok := load(text)
	if !ok {
		return nil
	}
	return bytes.TrimLeft(m.print(m.texts), "\n")
}

func (r *reducer) run(ctx context.Context, s strategy) {
	sites, edit := s(r.text)
	Runs(ctx, sites, func(lo, hi int) int {
		if r.try(edit(lo, hi)) {
			sites, edit = s(r.text)
		}
		return sites
	})
}

// Runs offers ever shorter runs of n items for removal. try returns how many
// are left. It goes from the end, so a removal does not move those still to come.
func Runs(ctx context.Context, n int, try func(lo, hi int) (left int)) {
	for length := n; length > 0; length = min(length/2, n) {
		for hi := n; hi > 0 && ctx.Err() == nil; hi = min(hi-length, n) {
			n = try(max(0, hi-length), hi)
		}
	}
}

func (r *reducer) try(text []byte) bool {
	smaller := cmp.Or(cmp.Compare(indented(text), indented(r.text)), cmp.Compare(len(text), len(r.text))) < 0
	if text == nil || !smaller {
		return false
	}
	if _, err := llvm.Parse("", text, 1); err != nil || !r.test(text) {
		return false
	}
	r.text = text
	return true
}

// indented counts the lines of instructions.
func indented(text []byte) int {
	return bytes.Count(text, []byte("\n ")) + bytes.Count(text, []byte("\n\t"))
}

// Instructions counts those of a module.
func Instructions(text []byte) (n int) {
	for _, size := range Sizes(text) {
		n += size
	}
	return n
}

// Sizes returns the instructions of each definition of a module.
func Sizes(text []byte) (sizes []int) {
	m, _ := load(text)
	for _, f := range m.funcs {
		sizes = append(sizes, f.NumInsts())
	}
	return sizes
}

// A module is parsed text, with each definition printed again.
type module struct {
	*ir.Module
	funcs []*ir.Func // in the order of the text
	texts []llvm.Text
}

func load(text []byte) (m module, ok bool) {
	file, err := llvm.Open("", text)
	if err != nil {
		return module{}, false
	}
	m.Module = file.Module
	reader, printer := file.NewReader(), llvm.NewPrinter(file.Module)
	for i := range file.Funcs {
		f := new(ir.Func)
		if reader.Read(i, f) != nil {
			return module{}, false
		}
		m.funcs, m.texts = append(m.funcs, f), append(m.texts, printer.Func(f))
	}
	return m, true
}

func (m module) print(definitions []llvm.Text) []byte {
	var text bytes.Buffer
	_ = llvm.PrintTexts(&text, m.Module, definitions) // a buffer takes everything
	return text.Bytes()
}

func dropDefinitions(text []byte) (int, func(lo, hi int) []byte) {
	m, _ := load(text)
	return len(m.texts), func(lo, hi int) []byte {
		if hi-lo == len(m.texts) {
			return nil
		}
		return prune(m.print(slices.Concat(m.texts[:lo], m.texts[hi:])))
	}
}
