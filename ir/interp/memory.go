package interp

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// Memory is the contents of the heap's objects. What nobody has written, it asks the world for.
type memory struct {
	world
	words    wordTable
	accesses []pastAccess
	labels   map[uint64]string // by the address that stands for the block

	// Scratch space.
	painted, members []cell
	fragments        []fragment
}

// wordAt returns the word at an aligned address of o. It is good until the next call.
func (m *memory) wordAt(o *object, address uint64) *word {
	if w := &m.words.list[o.lastWord]; w.address == address {
		return w
	}
	i, added := m.words.get(address, o.generation)
	o.lastWord = i
	w := &m.words.list[i]
	if added {
		m.back(w, m.side, o.backing)
		w.layout = o.layout
	}
	return w
}

// back gives a blank word the contents that it has until it is written.
func (m *memory) back(w *word, s side, b backing) {
	switch b.kind {
	case backedByUndef:
		c := m.undefCell(m.pointerBits(), w.address)
		w.bits, w.open = c.bits, c.open
		w.setUndef(byteMask(0, m.wordSize), c.mark == markUndef)
	case backedByWorld:
		w.source, w.sourceEpoch = uint64(b.origin)<<m.shift|w.address&ones(m.shift), b.epoch
		w.unread = byteMask(0, m.wordSize)
	case backedByInitialiser:
		initial := m.initialWord(s, w.address)
		w.bits, w.open, w.poison, w.object = initial.bits, initial.open, initial.poison, initial.object
	case backedByRuntime:
		c := m.runtimeWord(w.address)
		w.bits, w.object = c.bits, c.object
	}
}

func (m *memory) markWritten(o *object, w *word) {
	if !w.written {
		w.written, w.next, o.written = true, o.written, o.lastWord
	}
}

// part returns size bytes from the middle of a value of whole bytes.
func (m *memory) part(c cell, start, size, whole uint64) cell {
	if size == whole {
		return c
	}
	mask := ones(uint8(8 * size))
	if c.object.movable() && m.recording {
		c.open = ^uint64(0)
	}
	c.bits, c.open, c.object, c.mark = c.bits>>(8*start)&mask, c.open>>(8*start)&mask, 0, 0
	return c
}

// put writes a value into some bytes of a word.
func (m *memory) put(w *word, start, size uint64, c cell) {
	bytes := byteMask(start, size)
	mask := bitsOfBytes[bytes]
	if size != m.wordSize {
		if m.recording && w.object.movable() {
			w.open = ones(m.pointerBits())
		}
		if m.recording && c.object.movable() {
			c.open = ^uint64(0)
		}
		c.object = 0
	}
	w.bits = w.bits&^mask | c.bits<<(8*start)&mask
	w.open = w.open&^mask | c.open<<(8*start)&mask
	w.object, w.from[start&7] = c.object, c.from
	w.unread &^= bytes
	w.setMark(start, size, c.mark)
	w.setUndef(bytes, c.mark == markUndef)
	if w.poison &^= bytes; c.poison {
		w.poison |= bytes
	}
}

// take reads some bytes of a word. If nothing has read them yet, they become a value that suits l and p.
func (m *memory) take(w *word, start, size uint64, l leaf, p *promise) cell {
	bytes := byteMask(start, size)
	if w.unread&bytes != 0 {
		m.consultWorld(w, start, size, l, p)
	}
	c := cell{bits: w.bits, open: w.open, object: w.object, from: w.from[start&7], poison: w.poison&bytes != 0}
	c = m.part(c, start, size, m.wordSize)
	if c.mark = w.markAt(start, size); w.undef&bytes == bytes {
		c.mark = markUndef
	}
	return c
}

func integerLeaf(size uint64) leaf {
	return leaf{scalar: ir.IntType(int(8 * size)), width: uint8(8 * size)}
}

// consultWorld fills in unread bytes of w. A recording chooses those that the
// world has not settled yet; to a replay they are noise.
func (m *memory) consultWorld(w *word, start, size uint64, l leaf, p *promise) {
	world, bytes := &m.trace.world, byteMask(start, size)&w.unread
	var source word
	if w.layout != 0 {
		source = m.laidOutWord(w)
	} else if m.recording {
		i, added := world.get(w.source, w.sourceEpoch)
		if added {
			world.list[i].unread = byteMask(0, m.wordSize)
			world.list[i].bits = scramble(m.seed+uint64(w.sourceEpoch), w.source) & ones(m.pointerBits())
		}
		if missing := world.list[i].unread & bytes; missing != 0 {
			if missing != byteMask(start, size) || size != l.size() {
				start = uint64(bits.TrailingZeros8(missing))
				size = uint64(bits.TrailingZeros8(^(missing >> start)))
				l, p = integerLeaf(size), noPromise
			}
			m.put(&world.list[i], start, size, m.choose(l, p, origin{inMemory, w.source + start, w.sourceEpoch}))
			world.list[i].unread &^= missing
		}
		source = world.list[i]
	} else if i := world.find(w.source, w.sourceEpoch); i != 0 {
		source = world.list[i]
	} else {
		source.bits = scramble(m.seed+uint64(w.sourceEpoch), w.source)
	}
	mask := bitsOfBytes[bytes]
	w.bits = w.bits&^mask | source.bits&mask
	w.poison |= source.poison & bytes
	w.from[start&7] = source.from[start&7]
	if w.unread &^= bytes; bytes == byteMask(0, m.wordSize) {
		w.object = source.object
	}
}

// loadLeaf reads one cell from an address that access has approved.
func (m *memory) loadLeaf(o *object, pointer cell, l leaf, a *annotation) cell {
	var c cell
	address, size := pointer.bits+l.offset, l.size()
	for done := uint64(0); done < size; {
		start := (address + done) & (m.wordSize - 1)
		n := min(size-done, m.wordSize-start)
		w := m.wordAt(o, address+done-start)
		if m.recording && a.class != (accessClass{}) {
			m.noteAccess(w, byteMask(start, n), a.class, false, pointer)
		}
		piece := m.take(w, start, n, l, &a.promise)
		if n == size {
			c = piece
			break
		}
		if m.recording && piece.object.movable() {
			piece.open = ones(uint8(8 * n))
		}
		c.bits, c.open = c.bits|piece.bits<<(8*done), c.open|piece.open<<(8*done)
		c.poison, c.from = c.poison || piece.poison, max(c.from, piece.from)
		done += n
	}
	switch {
	case l.scalar.IsPtr():
		if c.object == 0 && c.bits != 0 {
			c.object = m.provenanceOf(c.bits)
		}
	case c.object != 0:
		c = m.addressBits(c)
		if l.scalar.IsFloat() {
			c = m.blur(c, l.width)
		}
	case l.width&7 != 0:
		if m.recording && c.bits&^c.open > ones(l.width) { // it was not stored as this type
			c.open = ^uint64(0)
		}
		c.bits, c.open = c.bits&ones(l.width), c.open&ones(l.width)
	}
	return c
}

func (m *memory) storeLeaf(o *object, pointer cell, l leaf, class accessClass, c cell) {
	address, size := pointer.bits+l.offset, l.size()
	for done := uint64(0); done < size; {
		start := (address + done) & (m.wordSize - 1)
		n := min(size-done, m.wordSize-start)
		w := m.wordAt(o, address+done-start)
		if m.recording && class != (accessClass{}) {
			m.noteAccess(w, byteMask(start, n), class, true, pointer)
		}
		m.put(w, start, n, m.part(c, done, n, size))
		m.markWritten(o, w)
		done += n
	}
}

func (m *memory) load(pointer cell, s *shape, align uint64, a *annotation, into []cell) {
	if s.size == 0 || m.offset(pointer) == ir.TypeOffset && m.loadType(pointer, s, into) {
		return
	}
	if a.invariant {
		m.freeze(pointer)
	}
	o := m.access(pointer, s.size, align, false)
	if o == nil {
		fill(into, cell{poison: true})
		return
	}
	for i, l := range s.leaves {
		if o.backing.kind == backedByWorld || o.backing.kind == backedByInitialiser {
			o = m.object(pointer.object) // reading may have made objects, and so moved this one
		}
		into[i] = m.loadLeaf(o, pointer, l, a)
		if into[i].from == 0 && o.backing.kind == backedByInitialiser {
			into[i].from = pointer.from
		}
	}
	m.effort += len(s.leaves) - 1
	if a.promise.restricts {
		m.enforce(&a.promise, s, into)
	}
}

func (m *memory) store(pointer cell, s *shape, align uint64, class accessClass, value []cell) {
	if s.size == 0 {
		return
	}
	o, end := m.access(pointer, s.size, align, true), uint64(0)
	for i, l := range s.leaves {
		if m.claims.restrict && l.scalar.IsPtr() {
			m.checkNotKept(value[i], pointer)
		}
		m.pad(o, pointer, end, l.offset)
		m.storeLeaf(o, pointer, l, class, value[i])
		end = l.offset + l.size()
	}
	m.pad(o, pointer, end, s.size)
	m.effort += len(s.leaves) - 1
}

// pad makes the padding of a stored aggregate undef.
func (m *memory) pad(o *object, pointer cell, start, end uint64) {
	for ; start < end; start += 8 {
		l := integerLeaf(min(8, end-start))
		l.offset = start
		m.storeLeaf(o, pointer, l, accessClass{}, m.undefCell(l.width, start))
	}
}

// loadInteger reads size bytes, for a library function.
func (m *memory) loadInteger(pointer cell, offset, size uint64) cell {
	m.spend(1)
	pointer.bits += offset
	o := m.access(pointer, size, 1, false)
	if o == nil {
		return cell{poison: true}
	}
	return m.loadLeaf(o, pointer, integerLeaf(size), noAnnotation)
}

// length returns the size of a block operation, and pays for it.
func (m *memory) length(size cell) uint64 {
	n := m.definite(size)
	if n/m.wordSize > uint64(m.limit) {
		m.stop(ending{kind: endExhausted, reason: "a block of memory is too large", culprit: size.from})
	}
	m.spend(int(n / m.wordSize))
	return n
}

func (m *memory) setMemory(to, value, size cell, align uint64, a *annotation) {
	if to.object.class() == classLocal && to.defined() && value.plain() && value.bits == 0 && size.plain() && a.fields == nil {
		if o := m.object(to.object); m.offset(to) == 0 && int64(size.bits) == o.high && o.high > 64 {
			m.renew(m.access(to, size.bits, align, true), backing{kind: backedByZeros})
			return
		}
	}
	n := m.length(size)
	if n == 0 {
		return
	}
	const everyByte = 0x0101010101010101
	o := m.access(to, n, align, true)
	value.bits, value.open = value.bits&0xFF*everyByte, value.open&0xFF*everyByte
	for done := uint64(0); done < n; done += 8 {
		l := integerLeaf(min(8, n-done))
		l.offset = done
		m.storeLeaf(o, to, l, a.class, value)
	}
	m.noteFields(to, n, a, true)
}

// A fragment is some bytes on their way from one place to another.
type fragment struct {
	word
	start, size uint64
}

func (m *memory) copyMemory(to, from, size cell, toAlign, fromAlign uint64, mayOverlap bool, a *annotation) {
	n := m.length(size)
	if n == 0 {
		return
	}
	if !mayOverlap && to.bits != from.bits && max(to.bits, from.bits)-min(to.bits, from.bits) < n {
		m.undefined("the two sides of a memcpy overlap", cell{from: max(to.from, from.from, size.from)})
	}
	m.access(to, n, toAlign, true)
	m.gather(from, to.bits, n, fromAlign, a.class)
	m.noteFields(from, n, a, false)
	o, address := m.object(to.object), to.bits
	for i := range m.fragments {
		f := &m.fragments[i]
		start := address & (m.wordSize - 1)
		w := m.wordAt(o, address-start)
		if m.recording && a.class != (accessClass{}) {
			m.noteAccess(w, byteMask(start, f.size), a.class, true, to)
		}
		if f.size == m.wordSize {
			w.bits, w.open, w.object, w.from, w.poison = f.bits, f.open, f.object, f.from, f.poison
			w.marks, w.wide, w.undef = f.marks, f.wide, f.undef
			w.source, w.sourceEpoch, w.unread, w.layout = f.source, f.sourceEpoch, f.unread, f.layout
		} else {
			m.put(w, start, f.size, m.take(&f.word, f.start, f.size, integerLeaf(f.size), noPromise))
			w.poison = w.poison&^byteMask(start, f.size) | f.poison&byteMask(f.start, f.size)>>f.start<<start
		}
		m.markWritten(o, w)
		address += f.size
	}
	m.noteFields(to, n, a, true)
}

// gather cuts n bytes into fragments that cross no word, here or at the target.
func (m *memory) gather(from cell, target, n, align uint64, class accessClass) {
	m.fragments = m.fragments[:0]
	alive := m.access(from, n, align, false) != nil
	for done := uint64(0); done < n; {
		f := fragment{start: (from.bits + done) & (m.wordSize - 1)}
		f.size = min(n-done, m.wordSize-f.start, m.wordSize-(target+done)&(m.wordSize-1))
		w := m.wordAt(m.object(from.object), from.bits+done-f.start)
		if m.recording && class != (accessClass{}) {
			m.noteAccess(w, byteMask(f.start, f.size), class, false, from)
		}
		if f.word = *w; !alive {
			f.poison = 0xFF
		}
		m.fragments = append(m.fragments, f)
		done += f.size
	}
}

// noteFields counts a block operation as an access of each field that its metadata lists.
func (m *memory) noteFields(pointer cell, size uint64, a *annotation, write bool) {
	if !m.recording {
		return
	}
	for _, field := range a.fields {
		for at, end := field.offset, min(size, field.offset+field.size); at < end; {
			start := (pointer.bits + at) & (m.wordSize - 1)
			n := min(end-at, m.wordSize-start)
			m.noteAccess(m.wordAt(m.object(pointer.object), pointer.bits+at-start), byteMask(start, n), accessClass{tag: field.tag}, write, pointer)
			at += n
		}
	}
}
