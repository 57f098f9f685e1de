package llvm

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A lineCache spares the reader from parsing most instructions. Front ends
// write the same few lines again and again, with only the local names and the
// source location changed. So a line is looked up with those cut out, and if
// one like it has been parsed, that instruction is copied.
//
// What to cut out is a guess, since types are written with % too. A line is
// remembered only if the parser then found its local names exactly there, so a
// wrong guess costs time and nothing else.
type lineCache struct {
	slots  [2 * maxTemplates]lineSlot // open-addressed
	keys   []byte
	count  int
	models ir.Func // holds an instruction for each template

	// The line at hand.
	key       []byte // empty if it cannot be remembered
	holes     []name
	location  ir.MD
	end       int
	localUses []int // where the parser met local names
}

// A template is an instruction of the models. Its operands are constants, and
// parameters for the holes. Any further holes are its successors.
type template = ir.Value

type lineSlot struct {
	hash, keyStart, keyEnd uint32
	model                  template
}

// maxTemplates keeps the cache within the processor's. When full, it starts afresh.
const maxTemplates = 1 << 12

// slot returns where the line at hand is, or belongs.
func (c *lineCache) slot() (slot *lineSlot, hash uint32) {
	hash = uint32(maphash.Bytes(hashSeed, c.key))
	for i := hash; ; i++ {
		slot = &c.slots[i%uint32(len(c.slots))]
		if slot.model == 0 || slot.hash == hash && bytes.Equal(c.keys[slot.keyStart:slot.keyEnd], c.key) {
			return slot, hash
		}
	}
}

const locationPrefix = ", !dbg !"

// readKnownLine returns the instruction at hand if a line like it was read
// before. Otherwise it returns 0, and leaves the scanner where it was.
func (r *Reader) readKnownLine(named bool) ir.Value {
	c, from := &r.lines, r.start
	c.key = c.key[:0]
	if named {
		if !strings.HasPrefix(r.src[r.pos:], " = ") {
			return 0
		}
		from = r.pos + len(" = ")
	}
	if !r.cutLine(from) {
		c.key = c.key[:0]
		return 0
	}
	slot, _ := c.slot()
	if slot.model == 0 {
		return 0
	}
	start := r.start
	if r.seek(c.end); !r.atStatementStart() { // the instruction goes on in the next line
		r.seek(start)
		return 0
	}
	return r.instantiate(slot.model)
}

func (r *Reader) atStatementStart() bool {
	return r.kind == tLocal || r.word.op != 0 || r.kind == tLabel || r.kind == '}' || r.kind == tRecord || r.word.flags&tailFlags != 0
}

// cutLine describes the line from an offset on, and reports whether it is worth looking up.
func (r *Reader) cutLine(from int) bool {
	const maxLine = 1024
	c := &r.lines
	n := strings.IndexByte(r.src[from:min(from+maxLine, len(r.src))], '\n')
	if n < 0 || strings.HasPrefix(r.src[from:], "phi ") {
		return false
	}
	c.end, c.holes, c.location = from+n, c.holes[:0], 0
	line := r.src[:c.end]
	for at := from; ; {
		n := strings.IndexByte(line[at:], '%')
		if n < 0 {
			break
		}
		hole := name{start: at + n, written: true}
		at, hole.number, hole.numeric = nameRun(line, hole.start+1)
		if hole.text = line[hole.start+1 : at]; r.looksLocal(&hole) {
			c.key, c.holes, from = append(append(c.key, line[from:hole.start]...), '\n'), append(c.holes, hole), at
		}
	}
	if !r.file.hasDebugInfo {
		c.key = append(c.key, line[from:]...)
		return true
	}
	if n := strings.Index(line[from:], locationPrefix); n >= 0 {
		end, number, numeric := nameRun(line, from+n+len(locationPrefix))
		if c.location = r.file.metadata.get(number); !numeric || c.location == 0 {
			return false
		}
		c.key, from = append(c.key, line[from:from+n+len(locationPrefix)]...), end
	}
	c.key = append(c.key, line[from:]...)
	return true
}

func (r *Reader) looksLocal(n *name) bool {
	return n.numeric || n.text != "" && r.file.types[n.text] == 0
}

func (r *Reader) instantiate(model template) ir.Value {
	c, f := &r.lines, r.f
	args, holes := r.args[:0], c.holes
	for _, arg := range c.models.Args(model) {
		if c.models.Op(arg) == ir.OpParam {
			args, holes = append(args, r.useValue(&holes[0], c.models.Type(arg))), holes[1:]
		} else {
			args = append(args, f.CopyConst(&c.models, arg))
		}
	}
	for i := range holes {
		f.AddEdge(r.block, r.useBlock(&holes[i]))
	}
	r.args = args
	v := f.CopyInst(&c.models, model, args...)
	f.SetLocation(v, c.location)
	return v
}

// rememberLine makes a template of v, which was just parsed from the line at hand.
func (r *Reader) rememberLine(v ir.Value) {
	c, f := &r.lines, r.f
	switch op := f.Op(v); {
	case len(c.key) == 0, r.previous > c.end, r.start < c.end, strings.Contains(r.src[r.previous:c.end], "/*"): // it is not one whole line
		return
	case f.Location(v) != c.location, op == ir.OpPhi:
		return
	case op.IsCall() && !f.IsConst(f.Callee(v)): // the callee is written first, but is the last operand
		return
	case !slices.EqualFunc(c.holes, c.localUses, func(hole name, use int) bool { return hole.start == use }):
		return
	case op.IsTerminator() && op != ir.OpBr && op != ir.OpCondBr && len(f.Succs(r.block)) > 0:
		return
	}
	if c.count%maxTemplates == 0 {
		clear(c.slots[:])
		c.keys = c.keys[:0]
		c.models.Reset(r.m, f.Global)
	}
	args := r.args[:0]
	for _, arg := range f.Args(v) {
		if f.IsConst(arg) {
			args = append(args, c.models.CopyConst(f, arg))
		} else {
			args = append(args, c.models.NewInst(ir.OpParam, f.Type(arg)))
		}
	}
	r.args = args
	slot, hash := c.slot()
	*slot = lineSlot{hash, uint32(len(c.keys)), uint32(len(c.keys) + len(c.key)), c.models.CopyInst(f, v, args...)}
	c.keys = append(c.keys, c.key...)
	c.count++
}
