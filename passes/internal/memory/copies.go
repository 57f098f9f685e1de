package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// visitCopy lets a copy skip the temporary that it reads, which dead-store may then remove.
func (p *memoryOpt) visitCopy(call ir.Value, now, after analysis.Version) {
	f, target, source := p.Func, p.aliases.Accessed(call), p.aliases.Source(call)
	if target.Address == source.Address || source.Size == 0 {
		p.erase(call, needlessCopy)
		return
	}
	write, version := p.lastWrite(&source, now)
	if p.leavesUndefined(write, &source) {
		p.erase(call, needlessCopy)
		return
	}
	if !isBlockOp(f, write) || f.IsOrdered(write) {
		return
	}
	temporary := p.aliases.Accessed(write)
	if !temporary.Covers(&source) {
		return
	}
	if f.Intrinsic(write) == ir.Memset {
		p.become(after, ir.Memset, address{pointer: f.Arg(write, argSource)}, copiedFill)
		return
	}
	// The first copy itself may have overwritten its source, if it is a memmove.
	origin, offset := p.aliases.At(f.Arg(write, argSource), source.Size), source.Offset-temporary.Offset
	origin.Offset += offset
	if f.Intrinsic(write) == ir.Memmove && p.aliases.MayAlias(&origin, &temporary) || !p.memory.Unchanged(&origin, version, now, maxVersions, nil) {
		return
	}
	if origin.Address == target.Address {
		p.erase(call, needlessCopy)
	} else if p.aliases.IsPrivate(source.Object) {
		id := ir.Memcpy
		if p.aliases.MayAlias(&origin, &target) && !p.aliases.IsConstant(&origin) {
			id = ir.Memmove
		}
		p.become(after, id, operand(f, write, argSource).plus(f.Before(call), offset), forwardedCopy)
	}
}

// become replaces the copy that made a version by another block operation with the same target.
func (p *memoryOpt) become(version analysis.Version, id ir.Intrinsic, source address, why pass.Rewrite) {
	f := p.Func
	call, _ := p.memory.Def(version)
	p.memory.Replace(version, blockOp(f.Before(call), id, operand(f, call, argTarget), source, f.Arg(call, argLength)))
	p.erase(call, why)
}
