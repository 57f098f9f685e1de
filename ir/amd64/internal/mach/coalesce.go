package mach

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// maxRejections bounds how often one register is tried against other webs.
const maxRejections = 4

// coalesce grows a web from each register along its copies, taking in every
// one whose ranges miss those of the web so far.
func (b *Backend) coalesce() {
	b.covered = reuse.Zeroed(b.covered, 2*len(b.f.Insts)/64+1)
	for r := x86.FirstVirtual; int(r) < len(b.regs); r++ {
		b.regs[r].def = 0 // from here on it counts rejections
	}
	for r := x86.FirstVirtual; int(r) < len(b.regs); r++ {
		if v := &b.regs[r]; v.web == x86.NoReg && v.ranges != 0 {
			if v.web = r; !v.vague && b.hasCopy(v) {
				b.growWeb(r)
			}
		}
	}
}

func (b *Backend) hasCopy(v *virtual) bool {
	for i := v.related; i != 0; i = b.relations[i].next {
		if b.relations[i].isCopy {
			return true
		}
	}
	return false
}

func (b *Backend) growWeb(root x86.Reg) {
	web := &b.regs[root]
	last := web
	b.cover(web, true)
	for member := root; member != x86.NoReg; member = b.regs[member].next {
		for i := b.regs[member].related; i != 0; i = b.relations[i].next {
			r := b.relations[i].other
			v := &b.regs[r]
			if !b.relations[i].isCopy || v.web != x86.NoReg || v.tried == root || v.vague || v.def >= maxRejections {
				continue
			}
			if b.overlapsCovered(v) {
				v.tried = root
				v.def++
				continue
			}
			b.cover(v, true)
			v.web, last.next, last = root, r, v
			web.uses += v.uses - 2
			web.width, web.global = max(web.width, v.width), true
		}
	}
	for member := root; member != x86.NoReg; member = b.regs[member].next {
		b.cover(&b.regs[member], false)
	}
}

// mask returns the positions of s that fall in one word of a bit set.
func (s *span) mask(word int32) uint64 {
	m := ^uint64(0)
	if word == s.from>>6 {
		m <<= s.from & 63
	}
	if word == s.to>>6 {
		m &= ^uint64(0) >> (63 - s.to&63)
	}
	return m
}

func (b *Backend) cover(v *virtual, on bool) {
	for i := v.ranges; i != 0; i = b.spans[i].next {
		s := &b.spans[i]
		for word := s.from >> 6; word <= s.to>>6; word++ {
			if on {
				b.covered[word] |= s.mask(word)
			} else {
				b.covered[word] = 0
			}
		}
	}
}

func (b *Backend) overlapsCovered(v *virtual) bool {
	for i := v.ranges; i != 0; i = b.spans[i].next {
		s := &b.spans[i]
		for word := s.from >> 6; word <= s.to>>6; word++ {
			if b.covered[word]&s.mask(word) != 0 {
				return true
			}
		}
	}
	return false
}
