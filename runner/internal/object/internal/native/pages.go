package native

import "github.com/optbench/optbench/runner/internal/object/internal/isa"

// A pageTracker joins the two instructions that make an address in linked AArch64
// code, of which the first puts a page in a register. It follows forward branches,
// which is enough for nearly all that compilers write.
type pageTracker struct {
	registers
	atTargets map[int64]*registers
	afterJump bool
}

type registers struct {
	holdPages uint32 // a bit for each
	pages     [32]page
}

type page struct {
	address   uint64
	reference int // of the first instruction, which is named after its first use
}

// enterBlock takes the registers from a branch to here, if nothing falls through to here.
func (d *decoder) enterBlock() {
	if !d.pages.afterJump {
		return
	}
	if saved := d.pages.atTargets[d.offset]; saved != nil {
		d.pages.registers = *saved
	}
}

func (d *decoder) usePage(operand *isa.Operand) (place, bool) {
	if d.pages.holdPages&(1<<operand.Register) == 0 {
		return place{}, false
	}
	page := d.pages.pages[operand.Register]
	to, _ := d.at(page.address + uint64(operand.Value))
	if first := &d.body.references[page.reference]; first.section == nil {
		first.place = to
	}
	return to, true
}

func (d *decoder) trackPages() {
	const pageSize = 1 << 12
	if !d.Linked || d.arch != isa.ARM64 {
		return
	}
	t, operand := &d.pages, &d.Operands[0]
	t.holdPages &^= d.Clobbers
	t.afterJump = d.Flow == isa.Leave || (t.afterJump && d.Filler != isa.NoFiller)
	switch target := d.offset + operand.Value; {
	case operand.Kind == isa.Page:
		here := (d.section.Address + uint64(d.offset)) &^ (pageSize - 1)
		t.pages[operand.Register] = page{here + uint64(operand.Value), len(d.body.references) - 1}
		t.holdPages |= 1 << operand.Register
	case operand.Kind != isa.Relative, d.Flow != isa.Branch && d.Flow != isa.Leave:
	case target > d.offset && target < d.body.end && t.atTargets[target] == nil:
		if t.atTargets == nil {
			t.atTargets = map[int64]*registers{}
		}
		t.atTargets[target] = new(t.registers)
	}
}
