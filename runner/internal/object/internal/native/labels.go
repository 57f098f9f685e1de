package native

import (
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

// bodyAt returns the last body that starts at or before a place in code, or nil.
func (r *reader) bodyAt(at place) *body {
	bodies := r.code[at.section]
	after := sort.Search(len(bodies), func(i int) bool { return bodies[i].offset > at.offset })
	if after == 0 {
		return nil
	}
	return bodies[after-1]
}

// holds says whether a place is in the body, and is not its start.
func (b *body) holds(at place) bool {
	return at.section == b.section && at.offset > b.offset && at.offset < b.end
}

// placeLabels labels what a function itself leads to, so that no other function has a say in its listing.
func (r *reader) placeLabels() {
	seen := map[blob]bool{}
	for _, b := range r.bodies {
		for i := range b.references {
			r.markTargets(b, &b.references[i], seen, deepest)
		}
	}
	for _, b := range r.bodies {
		b.nameLabels()
	}
}

func (r *reader) markTargets(from *body, ref *reference, seen map[blob]bool, depth int) {
	to := ref.target()
	if to.section == nil {
		return
	}
	if to.section.Kind == image.Code {
		b := from
		if !b.holds(to) {
			b = r.bodyAt(to)
		}
		if b != nil && b.holds(to) && b.root == from.root {
			if b.labels == nil {
				b.labels = map[int64]string{}
			}
			b.labels[to.offset] = ""
		}
		return
	}
	// It may be a jump table, or on Power the address of one.
	data := r.blobOf(r.symbolOf(ref), to)
	if depth == 0 || to.section.Kind == image.Strings || seen[data] {
		return
	}
	seen[data] = true
	r.recoverJumpTable(from, data)
	for _, pointer := range r.pointersOf(data) {
		entry := fromReloc(&pointer, data.offset)
		r.markTargets(from, &entry, seen, depth-1)
	}
}

// nameLabels names each label after the operations that its block starts with. If labels were
// counted instead, one new block would rename all the later ones, and fill the diff with them.
func (b *body) nameLabels() {
	if len(b.labels) == 0 {
		return
	}
	uses := make(map[uint32]int, len(b.labels))
	rest := b.lines
	for _, offset := range slices.Sorted(maps.Keys(b.labels)) {
		for len(rest) > 0 && rest[0].offset < offset {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].offset != offset { // within an instruction
			continue
		}
		hash := hashOfOperations(rest)
		uses[hash]++
		const digits = "0123456789abcdef"
		label := []byte{'L', digits[hash>>8], digits[hash>>4&15], digits[hash&15]}
		if n := uses[hash]; n > 1 {
			label = strconv.AppendInt(append(label, '.'), int64(n), 10)
		}
		b.labels[offset], rest[0].labelled = string(label), true
	}
}

// hashOfOperations has 12 bits.
func hashOfOperations(block []line) uint32 {
	const longest, fnvBasis, fnvPrime = 4, 2166136261, 16777619
	hash := uint32(fnvBasis)
	for i := range min(len(block), longest) {
		operation, _, _ := strings.Cut(block[i].text, " ")
		for _, c := range []byte(operation) {
			hash = (hash ^ uint32(c)) * fnvPrime
		}
		if block[i].flow == isa.Leave || block[i].flow == isa.Branch {
			break
		}
	}
	return hash >> 8 & 0xfff
}
