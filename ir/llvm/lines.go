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
// write the same few lines again and again, with only the local names, the source
// location and the !tbaa tag changed. So a line is looked up with those cut out,
// and if one like it has been parsed, that instruction is copied.
//
// What to cut out is a guess, since types are written with % too. A line is
// remembered only if the parser then found its local names exactly there, so a
// wrong guess costs time and nothing else.
type lineCache struct {
	slots     [2 * maxTemplates]uint32 // open-addressed: offsets in templates
	templates []uint64                 // one after another, so that a lookup touches little memory
	count     int
	tagSets   []ir.AttachmentSet // by node: the set with only that !tbaa, once it is needed

	// The line at hand.
	words         [maxKeyWords]uint64 // its key: the text, up to eight bytes a word
	numWords      int                 // 0 if it cannot be remembered
	hash          uint64
	holes         []hole
	location, tag ir.MD
	start, end    int
	localUses     []int // where the parser met local names
}

const maxKeyWords = 256

func (c *lineCache) key() []uint64 { return c.words[:c.numWords] }

// A hole is a local name that was cut out of a line.
type hole struct {
	sigil, end int32
	number     uint64 // saturated for a name that is no number
}

func (r *Reader) nameIn(h hole) name {
	text := r.src[h.sigil+1 : h.end]
	return name{text, h.number, int(h.sigil), byteClass[text[0]]&digitByte != 0, true}
}

// A template is a line that has been parsed. It has, in this order:
//
//   - a word with the length of the key, and above that the number of operands;
//   - the key;
//   - the [ir.InstStencil];
//   - for each operand an [ir.ConstStencil], or one word with the type of the value in a hole.
//
// Holes beyond those of its operands are its successors.
type template []uint64

func (t template) key() []uint64    { return t[1:][:uint32(t[0])] }
func (t template) numOperands() int { return int(t[0] >> 32) }

func (t template) inst() (stencil *ir.InstStencil, operands []uint64) {
	rest := t[1+uint32(t[0]):]
	return (*ir.InstStencil)(rest), rest[len(stencil):]
}

// maxTemplates bounds the cache's memory. When full, it starts afresh.
const maxTemplates = 1 << 14

var lineSeed = rand.Uint64()

func hashWord(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9E3779B97F4A7C15)
	return high ^ low
}

// find returns the template of the line at hand, or nil and the slot where it belongs.
func (c *lineCache) find() (template, *uint32) {
	for i := c.hash; ; i++ {
		slot := &c.slots[i%uint64(len(c.slots))]
		if *slot == 0 {
			return nil, slot
		}
		if t := template(c.templates[*slot:]); slices.Equal(t.key(), c.key()) {
			return t, slot
		}
	}
}

// readKnownLine returns the instruction at hand if a line like it was read
// before. Otherwise it returns 0, and leaves the scanner where it was.
func (r *Reader) readKnownLine(named bool) ir.Value {
	c, from := &r.lines, r.start
	c.numWords = 0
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
	if r.nextLine(c.end); !r.atStatementStart() { // the instruction goes on in the next line
		r.seek(start)
		return 0
	}
	return r.instantiate(t)
}

func (r *Reader) atStatementStart() bool {
	return r.kind == tLocal || r.word.op != 0 || r.kind == tLabel || r.kind == '}' || r.kind == tRecord || r.word.flags&tailFlags != 0
}

// These stand in a key for what was cut out. No word of text is like them, since a line break ends a word.
const (
	localMark = '\n' | (iota+1)<<8
	locationMark
	tagMark
)

// cutLine describes the line from an offset on, and reports whether it is worth looking up. It takes the
// text eight bytes at a time, and ends a word early after a line break, or a sigil that may start a cut.
func (r *Reader) cutLine(from int) bool {
	c, src := &r.lines, r.src
	if strings.HasPrefix(src[from:], "phi ") {
		return false
	}
	c.holes, c.location, c.tag = c.holes[:0], 0, 0
	hash := lineSeed
	for at, n := from, uint(0); n < maxKeyWords-1 && at <= len(src)-8; n++ {
		const sigilBit = lowBits * ('%' ^ '!') // setting it lets one match find both
		word := load8(src, at)
		stops := (match(word|sigilBit, '%') | match(word, '\n')) & highBits
		word &= stops ^ (stops - 1) // all of it, if there is no stop
		c.words[n], hash = word, hashWord(hash, word)
		if stops == 0 {
			at += 8
			continue
		}
		stop, mark := at+bits.TrailingZeros64(stops)>>3, uint64(localMark)
		switch src[stop] {
		case '\n':
			c.numWords, c.hash, c.start, c.end = int(n+1), hash, from, stop
			return true
		case '%':
			var number uint64
			if at, number = shortNumber(src, stop+1); at > stop+1 {
				c.holes = append(c.holes, hole{int32(stop), int32(at), number})
			} else {
				at = r.cutLocal(stop)
			}
		default:
			at, mark = r.cutAttachment(stop)
		}
		if at > stop+1 {
			n++
			c.words[n] = mark
		}
	}
	return false
}

// cutLocal notes the name after a % as a hole, unless it is a type's. It returns where the text goes on.
func (r *Reader) cutLocal(sigil int) int {
	if rest := r.src[sigil+1:]; strings.HasPrefix(rest, "struct.") || strings.HasPrefix(rest, "class.") {
		return sigil + 1 // Clang's types, which need no lookup
	}
	end, number, numeric := nameRun(r.src, sigil+1)
	if !numeric {
		if text := r.src[sigil+1 : end]; text == "" || r.file.types[text] != 0 {
			return sigil + 1
		}
		number = saturated
	}
	r.lines.holes = append(r.lines.holes, hole{int32(sigil), int32(end), number})
	return end
}

// cutAttachment notes what follows a ! if it is the source location, or a tag that ends the line.
// It returns where the text goes on, and the mark for what it cut out.
func (r *Reader) cutAttachment(sigil int) (next int, mark uint64) {
	const tag, location = "!tbaa !", "!dbg !"
	c := &r.lines
	switch rest := r.src[sigil:]; {
	case strings.HasPrefix(rest, tag):
		if node, end := r.nodeAt(sigil + len(tag)); node != 0 && strings.HasPrefix(r.src[end:], "\n") {
			c.tag = node
			return end, tagMark
		}
	case strings.HasPrefix(rest, location) && c.location == 0:
		if node, end := r.nodeAt(sigil + len(location)); node != 0 {
			c.location = node
			return end, locationMark
		}
	}
	return sigil + 1, 0
}

// nodeAt returns the metadata whose number begins at an offset, or 0, and the end of the number.
func (r *Reader) nodeAt(start int) (node ir.MD, end int) {
	end, number := shortNumber(r.src, start)
	if end == start {
		return 0, end
	}
	return r.file.metadata.get(number), end
}

func (r *Reader) tagSet(tag ir.MD) ir.AttachmentSet {
	c := &r.lines
	if gap := int(tag) - len(c.tagSets); gap >= 0 {
		c.tagSets = append(c.tagSets, make([]ir.AttachmentSet, gap+1)...)
	}
	if c.tagSets[tag] == 0 {
		c.tagSets[tag] = r.m.InternAttachments([]ir.Attachment{{Kind: "tbaa", Node: tag}})
	}
	return c.tagSets[tag]
}

func (r *Reader) instantiate(t template) ir.Value {
	c, f := &r.lines, r.f
	stencil, operands := t.inst()
	r.args = reuse.Grow(r.args[:0], t.numOperands())
	args, at, filled := r.args[:t.numOperands()], 0, 0
	for i := range args {
		if word := operands[at]; word>>32 != 0 {
			args[i] = f.ConstFrom((*ir.ConstStencil)(operands[at:]))
			at += len(ir.ConstStencil{})
		} else {
			args[i] = r.useHole(c.holes[filled], ir.Type(word))
			at, filled = at+1, filled+1
		}
	}
	for ; filled < len(c.holes); filled++ {
		f.AddEdge(r.block, r.useBlock(new(r.nameIn(c.holes[filled]))))
	}
	v := f.InstFrom(stencil, args...)
	f.SetLocation(v, c.location)
	if c.tag != 0 {
		f.SetAttachmentSet(v, r.tagSet(c.tag))
	}
	return v
}

// useHole is [Reader.useValue], and faster for a number that is defined already.
func (r *Reader) useHole(h hole, t ir.Type) ir.Value {
	if known := r.locals.numbered; h.number < uint64(len(known)) {
		if v := known[h.number].value; v != 0 && r.f.Type(v) == t {
			return v
		}
	}
	return r.useValue(new(r.nameIn(h)), t)
}

// rememberLine makes a template of v, which was just parsed from the line at hand.
func (r *Reader) rememberLine(v ir.Value) {
	c, f := &r.lines, r.f
	switch op := f.Op(v); {
	case c.numWords == 0, r.previous > c.end, r.start < c.end, strings.Contains(r.src[r.previous:c.end], "/*"): // it is not one whole line
		return
	case c.start <= r.lastHugeInt && r.lastHugeInt < c.end: // each counts towards a limit
		return
	case f.Location(v) != c.location, op == ir.OpPhi:
		return
	case c.location != 0 && strings.Count(r.src[c.start:c.end], "!dbg") > 1: // the one cut out may be in a string
		return
	case c.tag != 0 && (r.previous != c.end || len(f.Attachments(v)) != 1): // it is in a comment, or one of several
		return
	case op.IsCall() && !f.IsConst(f.Callee(v)): // the callee is written first, but is the last operand
		return
	case !slices.EqualFunc(c.holes, c.localUses, func(h hole, use int) bool { return int(h.sigil) == use }):
		return
	case op.IsTerminator() && op != ir.OpBr && op != ir.OpCondBr && len(f.Succs(r.block)) > 0:
		return
	}
	c.add(f, v)
}

// add makes the instruction v of f the template of the line at hand.
func (c *lineCache) add(f *ir.Func, v ir.Value) {
	if c.count%maxTemplates == 0 {
		clear(c.slots[:])
		c.templates = append(c.templates[:0], 0) // so that no offset is 0
	}
	c.count++
	_, slot := c.find()
	*slot = uint32(len(c.templates))
	args, stencil := f.Args(v), f.InstStencil(v)
	words := reuse.Grow(c.templates, 1+c.numWords+len(stencil)+len(args)*len(ir.ConstStencil{}))
	words = append(words, uint64(c.numWords)|uint64(len(args))<<32)
	words = append(append(words, c.key()...), stencil[:]...)
	for _, arg := range args {
		if f.IsConst(arg) {
			constant := f.ConstStencil(arg)
			words = append(words, constant[:]...)
		} else {
			words = append(words, uint64(f.Type(arg)))
		}
	}
	c.templates = words
}
