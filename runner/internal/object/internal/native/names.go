package native

import (
	"bytes"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// deepest is how many pointers are followed to name a constant. It also ends cycles.
const deepest = 3

// endLabel is the place just after a function, where compilers send what cannot happen.
const endLabel = "Lend"

// A name is what a listing calls the target of a reference.
type name struct {
	text   string
	offset int64
	// thing is set if something else may have the same text.
	thing place
}

func (n name) String() string { return symbol.Plus(n.text, n.offset) }

type contentKey struct {
	blob
	depth int
}

// nameOf takes the body whose listing is being printed, or nil.
func (r *reader) nameOf(from *body, ref *reference, depth int) name {
	to := ref.target()
	switch {
	case to.section == nil && ref.symbol != nil:
		return name{text: ref.symbol.Source, offset: ref.offset}
	case to.section == nil:
		return name{text: "?"}
	case to.section.Kind == image.Code:
		return r.nameCode(from, ref, depth)
	}
	return r.nameData(ref, depth)
}

func (r *reader) nameCode(from *body, ref *reference, depth int) name {
	to := ref.target()
	if from != nil && from.holds(to) && from.labels[to.offset] != "" {
		return name{text: from.labels[to.offset]}
	}
	b := r.bodyAt(to)
	if sym := ref.symbol; sym != nil && !sym.Temporary {
		// An alias keeps its own name, and an addend may lead anywhere.
		own := r.bodyAt(place{sym.Section, sym.Offset})
		if own == nil || len(own.Names) == 0 || own.Names[0] != sym.Name {
			return name{text: symbol.Unnumbered(sym.Source), offset: ref.offset}
		}
		b = own
	}
	switch {
	case b == nil || (ref.symbol == nil && to.offset > b.end):
		return name{text: "padding"}
	case to.offset == b.end && b.end > b.offset:
		return name{text: endLabel}
	case len(b.Names) == 0:
		return name{text: r.nameStub(b, to.offset, depth)}
	case b.isOutlined():
		return name{text: r.nameOutlined(b, depth), offset: to.offset - b.offset}
	case b.labels[to.offset] != "" && (from == nil || from.root == b.root):
		return name{text: b.Title + ":" + b.labels[to.offset]}
	}
	n := name{text: b.Title, offset: to.offset - b.offset}
	if r.Linked {
		n.thing = b.place
	}
	return n
}

// remember computes a name by content once.
func (r *reader) remember(what blob, depth int, compute func() string) string {
	if depth == 0 {
		return "..."
	}
	key := contentKey{what, depth}
	text, known := r.contents[key]
	if !known {
		text = compute()
		r.contents[key] = text
	}
	return text
}

func (r *reader) nameOutlined(b *body, depth int) string {
	return r.remember(blob{b.place, b.end}, depth, func() string {
		return symbol.Digest("outlined", r.appendLines(nil, b, b.lines, depth-1))
	})
}

// nameStub names code that has no symbol: after the function that it leads on to, or else by how it starts.
func (r *reader) nameStub(b *body, offset int64, depth int) string {
	const longest = 8
	return r.remember(blob{place{b.section, offset}, offset}, depth, func() string {
		first := sort.Search(len(b.lines), func(i int) bool { return b.lines[i].offset >= offset })
		lines := b.lines[first:min(first+longest, len(b.lines))]
		if last := slices.IndexFunc(lines, func(l line) bool { return l.flow == isa.Leave }); last >= 0 {
			lines = lines[:last+1]
			if callee, ok := r.calleeOfStub(b, lines, depth); ok {
				return callee + "@plt"
			}
		}
		return symbol.Digest("code", r.appendLines(nil, b, lines, depth-1))
	})
}

func (r *reader) calleeOfStub(b *body, lines []line, depth int) (string, bool) {
	if !strings.Contains(b.section.Name, "plt") && b.section.Name != "__stubs" {
		return "", false
	}
	for i := range lines {
		for _, ref := range b.referencesOf(&lines[i]) {
			if callee, isSlot := strings.CutPrefix(r.nameOf(nil, &ref, depth-1).text, "&"); isSlot {
				return callee, true
			}
		}
	}
	return "", false
}

// symbolOf returns the symbol of the data that a reference leads into, or nil.
func (r *reader) symbolOf(ref *reference) *image.Symbol {
	if ref.symbol != nil {
		return ref.symbol
	}
	return r.symbolAt(ref.place)
}

func (r *reader) nameData(ref *reference, depth int) name {
	to, sym := ref.target(), r.symbolOf(ref)
	isVariable := to.section.Kind == image.Variables
	if sym != nil && !sym.Temporary {
		n := name{text: sym.Source, offset: to.offset - sym.Offset}
		if sym.Binding != image.Local {
			return n
		}
		// Compilers number static variables through a whole module, as in count.7 and CSWTCH.12.
		stem, numbered := symbol.CutNumber(sym.Source)
		if !numbered || isVariable {
			n.text, n.thing = stem, place{sym.Section, sym.Offset}
			return n
		}
	}
	if sym == nil {
		if typeName, isType := r.goType(to); isType {
			return name{text: "type:" + typeName}
		}
	}
	if to.section.Kind == image.Metadata {
		return name{text: to.section.Name}
	}
	data := r.blobOf(sym, to)
	n := name{text: r.remember(data, depth, func() string { return r.describe(data, depth) })}
	if sym != nil {
		n.offset = to.offset - sym.Offset
	}
	if isVariable && !strings.HasPrefix(n.text, `"`) { // TinyCC's strings are writable
		n.thing = data.place
	}
	return n
}

// describe names data by its content, in which each address is in turn named.
func (r *reader) describe(data blob, depth int) string {
	content := data.section.Bytes(data.offset, data.end)
	pointers := r.pointersOf(data)
	if len(pointers) == 0 {
		return symbol.Constant(content)
	}
	entries := make([]reference, len(pointers))
	var home *body // of a jump table
	for i := range pointers {
		entries[i] = fromReloc(&pointers[i], data.offset)
		if b := r.bodyAt(entries[i].target()); home == nil && b != nil && b.holds(entries[i].target()) {
			home = b
		}
	}

	content = slices.Clone(content)
	var names []byte
	for i, pointer := range pointers {
		at := pointer.Offset - data.offset
		clear(content[min(at, int64(len(content))):min(at+int64(pointer.Size), int64(len(content)))])
		text := endLabel
		if home == nil || entries[i].target() != (place{home.section, home.end}) {
			text = r.nameOf(nil, &entries[i], depth-1).String()
		}
		if len(pointers) == 1 && at == 0 && len(bytes.TrimLeft(content, "\x00")) == 0 {
			return "&" + withRelocation(text, pointer.Type)
		}
		names = strconv.AppendInt(append(names, '\n'), at, 10)
		names = append(names, " "+withRelocation(text, pointer.Type)...)
	}
	kind := "data"
	if home != nil {
		kind = "table"
	}
	return symbol.Digest(kind, append(bytes.TrimRight(content, "\x00"), names...))
}

func withRelocation(text, relocation string) string {
	if relocation == "" {
		return text
	}
	return text + "@" + relocation
}
