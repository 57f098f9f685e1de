package llvm

import (
	"unsafe"

	"github.com/optbench/optbench/ir"
)

// A recordText cuts the source of a debug record at each value in it.
type recordText struct {
	r    *Reader
	from int // the start of the piece being read
}

func (r *Reader) beginRecord(start int) recordText {
	r.pieces = r.pieces[:0]
	return recordText{r, start}
}

// parseDebugRecord reads #dbg_value(...) and its like.
func (r *Reader) parseDebugRecord() {
	switch r.text {
	case "dbg_value", "dbg_declare", "dbg_declare_value", "dbg_assign", "dbg_label":
	default:
		r.fail("unknown debug record '%.40s'", r.spelling())
	}
	record := r.beginRecord(r.start)
	r.next()
	record.operands(false)
	record.end()
}

// parseDebugCall reads, from the callee on, the form that records had until LLVM 19.
func (r *Reader) parseDebugCall(start int) {
	record := r.beginRecord(start)
	r.next()
	record.operands(true)
	r.parseAttrs(onFunction)
	for r.accept(',') {
		r.parseAttachment()
	}
	record.end()
}

func (t *recordText) operands(typedAsMetadata bool) {
	r := t.r
	r.enter()
	defer r.leave()
	r.expect('(')
	for first := true; r.more(')', first); first = false {
		if typedAsMetadata {
			r.expectWord("metadata")
		}
		switch {
		case r.kind == tMetaName && r.text == "DIArgList":
			r.next()
			t.operands(false)
		case r.kind == tMetaName:
			r.parseMDContents(new(ir.MDInfo)) // only checked: its text stays in the record
		case r.kind == tMetaNum || r.kind == '!':
			r.parseMD()
		default:
			start := r.start
			t.cut(start, r.parseTypedValue())
		}
	}
}

func (t *recordText) cut(end int, v ir.Value) {
	r := t.r
	text := r.src[t.from:end]
	r.pieces = append(r.pieces, ir.DebugPiece{Text: unsafe.Slice(unsafe.StringData(text), len(text)), Value: v})
	t.from = r.previous
}

func (t *recordText) end() {
	t.cut(t.r.previous, 0)
	t.r.f.AppendDebugRecord(t.r.block, t.r.pieces)
}
