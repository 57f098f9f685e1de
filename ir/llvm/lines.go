package llvm

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/reuse"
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
	slots     [2 * maxTemplates]uint16 // open-addressed: an index in templates, plus one
	templates []template
	keys      []uint64
	operands  []templateOperand
	models    ir.Func // holds the templates' instructions and constants

	// The line at hand.
	key       []uint64 // its text, up to eight bytes a word; empty if it cannot be remembered
	hash      uint32
	holes     []name
	location  ir.MD
	end       int
	localUses []int // where the parser met local names
}

// A template is a line that has been parsed. Holes beyond those of its operands are its successors.
type template struct {
	hash                     uint32
	model                    ir.Value // the instruction, without operands
	keyStart, keyEnd         uint32
	operandStart, operandEnd uint32
}

// A templateOperand is a constant of the models, or else a hole for a value of a type.
type templateOperand struct {
	constant ir.Value
	typ      ir.Type
}

// maxTemplates bounds the cache's memory. When full, it starts afresh.
const maxTemplates = 1 << 14

var lineSeed = rand.Uint64()

func hashKey(key []uint64) uint32 {
	hash := lineSeed
	for _, word := range key {
		high, low := bits.Mul64(hash^word, 0x9E3779B97F4A7C15)
		hash = high ^ low
	}
	return uint32(hash)
}

// find returns the template of the line at hand, or nil and the slot where it belongs.
func (c *lineCache) find() (*template, *uint16) {
	for i := c.hash; ; i++ {
		slot := &c.slots[i%uint32(len(c.slots))]
		if *slot == 0 {
			return nil, slot
		}
		if t := &c.templates[*slot-1]; t.hash == c.hash && slices.Equal(c.keys[t.keyStart:t.keyEnd], c.key) {
			return t, slot
		}
	}
}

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
		return 0
	}
	t, _ := c.find()
	if t == nil {
		return 0
	}
	start := r.start
	if r.seek(c.end); !r.atStatementStart() { // the instruction goes on in the next line
		r.seek(start)
		return 0
	}
	return r.instantiate(t)
}

func (r *Reader) atStatementStart() bool {
	return r.kind == tLocal || r.word.op != 0 || r.kind == tLabel || r.kind == '}' || r.kind == tRecord || r.word.flags&tailFlags != 0
}

// cutMark stands in a key for what was cut out. No word of text is like it, since a line break ends a word.
const cutMark = '\n'<<8 | '\n'

// cutLine describes the line from an offset on, and reports whether it is worth looking up.
// It takes the text eight bytes at a time, and ends a word early where something may be cut out.
func (r *Reader) cutLine(from int) bool {
	const maxLine = 1024
	c, src := &r.lines, r.src[:min(from+maxLine, len(r.src))]
	if strings.HasPrefix(src[from:], "phi ") {
		return false
	}
	c.holes, c.location = c.holes[:0], 0
	key := c.key
	for at := from; at+8 <= len(src); {
		word := load8(src, at)
		stops := match(word, '%') | match(word, '\n')
		if r.file.hasDebugInfo {
			stops |= match(word, '!')
		}
		if stops &= highBits; stops == 0 {
			key, at = append(key, word), at+8
			continue
		}
		throughStop := stops ^ (stops - 1)
		key = append(key, word&throughStop)
		stop := at + bits.TrailingZeros64(stops)/8
		switch src[stop] {
		case '\n':
			c.key, c.hash, c.end = key, hashKey(key), stop
			return true
		case '%':
			at = r.cutLocal(stop)
		default:
			at = r.cutLocation(from, stop)
		}
		if at > stop+1 {
			key = append(key, cutMark)
		}
	}
	return false
}

// cutLocal notes the name after a % as a hole, unless it is a type's. It returns where the text goes on.
func (r *Reader) cutLocal(sigil int) int {
	end, number, numeric := nameRun(r.src, sigil+1)
	text := r.src[sigil+1 : end]
	if !numeric && (text == "" || r.file.types[text] != 0) {
		return sigil + 1
	}
	c := &r.lines
	c.holes = append(c.holes, name{})
	hole := &c.holes[len(c.holes)-1] // filled in place, which is much faster than a copy
	hole.text, hole.number, hole.start, hole.numeric, hole.written = text, number, sigil, numeric, true
	return end
}

// cutLocation notes the node after a ! if it is the source location of the line.
// It returns where the text goes on.
func (r *Reader) cutLocation(lineStart, sigil int) int {
	c := &r.lines
	if c.location != 0 || !strings.HasSuffix(r.src[lineStart:sigil], ", !dbg ") {
		return sigil + 1
	}
	end, number, numeric := nameRun(r.src, sigil+1)
	if numeric {
		c.location = r.file.metadata.get(number)
	}
	if c.location == 0 {
		return sigil + 1
	}
	return end
}

func (r *Reader) instantiate(t *template) ir.Value {
	c, f := &r.lines, r.f
	args, holes := r.args[:0], c.holes
	for _, operand := range c.operands[t.operandStart:t.operandEnd] {
		if operand.constant != 0 {
			args = append(args, f.CopyConst(&c.models, operand.constant))
		} else {
			args, holes = append(args, r.useValue(&holes[0], operand.typ)), holes[1:]
		}
	}
	for i := range holes {
		f.AddEdge(r.block, r.useBlock(&holes[i]))
	}
	r.args = args
	v := f.CopyInst(&c.models, t.model, args...)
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
	c.add(f, v)
}

// add makes the instruction v of f the template of the line at hand.
func (c *lineCache) add(f *ir.Func, v ir.Value) {
	if len(c.templates)%maxTemplates == 0 {
		clear(c.slots[:])
		c.templates, c.keys, c.operands = c.templates[:0], c.keys[:0], c.operands[:0]
		c.models.Reset(f.Module, f.Global)
	}
	t := template{hash: c.hash, model: c.models.CopyInst(f, v), keyStart: uint32(len(c.keys)), operandStart: uint32(len(c.operands))}
	c.keys = append(reuse.Grow(c.keys, len(c.key)), c.key...)
	c.operands = reuse.Grow(c.operands, f.NumArgs(v))
	for _, arg := range f.Args(v) {
		operand := templateOperand{typ: f.Type(arg)}
		if f.IsConst(arg) {
			operand.constant = c.models.CopyConst(f, arg)
		}
		c.operands = append(c.operands, operand)
	}
	t.keyEnd, t.operandEnd = uint32(len(c.keys)), uint32(len(c.operands))
	_, slot := c.find()
	c.templates = append(reuse.Grow(c.templates, 1), t)
	*slot = uint16(len(c.templates))
}
