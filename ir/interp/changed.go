package interp

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir"
)

// changedBlocks returns the blocks of f, whose listing is now, that an earlier listing lacks.
// Where only its header has changed, that is the entry.
func changedBlocks(f *ir.Func, earlier, now []byte) []ir.Block {
	if bytes.Equal(earlier, now) {
		return nil
	}
	blocks := slices.Collect(f.Blocks())
	had, has := listedBlocks(earlier), listedBlocks(now)
	hadShapes, hasShapes := shapesOf(had), shapesOf(has)
	forgetChanged(hadShapes, hasShapes)

	// Numbers shift with any edit, so they are first looked through. But then two operands of one shape can be swapped unseen.
	if changed := lacking(blocks, hadShapes.digests(had), hasShapes.digests(has)); changed != nil {
		return changed
	}
	if changed := lacking(blocks, textDigests(had), textDigests(has)); changed != nil {
		return changed
	}
	return blocks[:1]
}

// lacking returns the blocks whose digest is now more frequent.
func lacking(blocks []ir.Block, had, has []uint64) (lacked []ir.Block) {
	surplus := map[uint64]int{}
	for _, digest := range had {
		surplus[digest]--
	}
	for _, digest := range has {
		surplus[digest]++
	}
	for i, digest := range has[:min(len(has), len(blocks))] {
		if surplus[digest] > 0 {
			lacked = append(lacked, blocks[i])
		}
	}
	return lacked
}

func listedBlocks(listing []byte) [][]byte {
	_, body, _ := bytes.Cut(listing, []byte("\n"))
	return bytes.Split(bytes.TrimSuffix(body, []byte("\n}\n")), []byte("\n\n"))
}

func textDigests(blocks [][]byte) (digests []uint64) {
	for _, block := range blocks {
		digests = append(digests, xxhash.Sum64(block))
	}
	return digests
}

// Shapes say, by the number of a value or block, how its definition looks without any numbers.
type shapes map[string]uint64

func shapesOf(blocks [][]byte) shapes {
	all := shapes{}
	for _, block := range blocks {
		label, body, _ := bytes.Cut(block, []byte(":\n"))
		all[string(label)] = shapes(nil).digest(body)
		for line := range bytes.Lines(body) {
			if name, rest, defines := bytes.Cut(line, []byte(" = ")); defines {
				all[string(bytes.TrimLeft(name, " %"))] = shapes(nil).digest(rest)
			}
		}
	}
	return all
}

// forgetChanged makes alike all shapes that one side has more of, so that a change does not spread to the blocks that refer to it.
func forgetChanged(had, has shapes) {
	surplus := map[uint64]int{}
	for _, shape := range had {
		surplus[shape]--
	}
	for _, shape := range has {
		surplus[shape]++
	}
	for _, side := range [...]shapes{had, has} {
		for number, shape := range side {
			if surplus[shape] != 0 {
				side[number] = 0
			}
		}
	}
}

func (s shapes) digests(blocks [][]byte) (digests []uint64) {
	for _, block := range blocks {
		_, body, _ := bytes.Cut(block, []byte(":\n"))
		digests = append(digests, s.digest(body))
	}
	return digests
}

// digest covers some lines, with a shape in place of each number that follows a percent sign.
func (s shapes) digest(text []byte) (digest uint64) {
	for piece := range bytes.SplitSeq(text, []byte("%")) {
		rest := bytes.TrimLeft(piece, "0123456789")
		number := piece[:len(piece)-len(rest)]
		shape, defined := s[string(number)]
		if !defined && s != nil { // a parameter
			shape = xxhash.Sum64(number)
		}
		digest = scramble(scramble(digest, shape), xxhash.Sum64(rest))
	}
	return digest
}
