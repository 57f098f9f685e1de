package passes_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

// An extreme is a synthetic function of a shape that tempts passes into quadratic work.
type extreme struct {
	name  string
	insts int // for each repetition
	write func(w *source, n int)
}

var extremes = []extreme{
	{"diamonds", 7, writeDiamonds},
	{"flags", 11, writeFlags},
	{"compares", 4, writeCompares},
	{"accesses", 6, writeAccesses},
	{"arithmetic", 3, writeArithmetic},
	{"switch", 2, writeSwitch},
	{"loops", 7, writeLoops},
	{"phis", 7, writePhis},
	{"allocas", 9, writeAllocas},
}

// build returns the function with about that many instructions.
func (e extreme) build(tb testing.TB, insts int) *ir.Func {
	tb.Helper()
	var w source
	w.WriteString("declare void @use(i32)\ndefine i32 @extreme(i32 %x, ptr %p, ptr %q) {\nentry:\n")
	e.write(&w, insts/e.insts)
	w.WriteString("}\n")
	m, err := llvm.Parse(e.name, w.Bytes(), 1)
	if err != nil {
		tb.Fatal(err)
	}
	return m.Funcs()[0]
}

type source struct{ bytes.Buffer }

// at writes text with # standing for i, < for the number before and > for the one after.
func (w *source) at(i int, text string) {
	for _, c := range []byte(text) {
		switch c {
		case '<':
			fmt.Fprint(w, i-1)
		case '>':
			fmt.Fprint(w, i+1)
		case '#':
			fmt.Fprint(w, i)
		default:
			w.WriteByte(c)
		}
	}
	w.WriteByte('\n')
}

// repeat writes text for each number from 1 to n.
func (w *source) repeat(n int, text string) {
	for i := range n {
		w.at(i+1, text)
	}
}

func writeDiamonds(w *source, n int) {
	w.at(0, "%v0 = add i32 %x, 1")
	w.repeat(n, `%c# = icmp slt i32 %v<, #
		br i1 %c#, label %a#, label %b#
	a#: %s# = add i32 %v<, %x
		br label %j#
	b#: %t# = xor i32 %v<, #
		br label %j#
	j#: %v# = phi i32 [ %s#, %a# ], [ %t#, %b# ]`)
	w.at(n, "ret i32 %v#")
}

// writeFlags writes branches that can be threaded, each with a value that is live to the end.
func writeFlags(w *source, n int) {
	w.at(0, "br label %e0\ne0:")
	w.repeat(n, `%l# = load volatile i1, ptr %p
		br i1 %l#, label %a#, label %j#
	a#: call void @use(i32 #)
		br label %j#
	j#: %f# = phi i1 [ true, %a# ], [ false, %e< ]
		%v# = phi i32 [ #, %a# ], [ %x, %e< ]
		br i1 %f#, label %b#, label %e#
	b#: store i32 #, ptr %q
		br label %e#
	e#:`)
	w.repeat(n, "call void @use(i32 %v#)\nstore i32 %v#, ptr %p")
	w.at(0, "ret i32 0")
}

func writeCompares(w *source, n int) {
	w.repeat(n, `%c# = icmp eq i32 %x, #
		br i1 %c#, label %a#, label %b#
	a#: call void @use(i32 #)
		br label %out
	b#:`)
	w.at(0, "br label %out\nout: ret i32 0")
}

func writeAccesses(w *source, n int) {
	w.at(0, "%v0 = load i32, ptr %q")
	w.repeat(n, `%g# = getelementptr inbounds i32, ptr %p, i64 #
		%h# = getelementptr inbounds i32, ptr %q, i32 %v<
		%l# = load i32, ptr %g#
		%v# = add i32 %l#, %v<
		store i32 %v#, ptr %g#
		store i32 %l#, ptr %h#`)
	w.at(n, "ret i32 %v#")
}

func writeArithmetic(w *source, n int) {
	w.at(0, "%v0 = load i32, ptr %q")
	w.repeat(n, "%m# = mul i32 %x, #\n%s# = add i32 %v<, %m#\n%v# = sub i32 %s#, #")
	w.at(n, "ret i32 %v#")
}

func writeSwitch(w *source, n int) {
	w.at(0, "switch i32 %x, label %out [")
	for i := range n {
		w.at(i+1, fmt.Sprintf("i32 %d, label %%a#", 3*i+i%3))
	}
	w.at(0, "]")
	w.repeat(n, "a#: %v# = mul i32 %x, #\nbr label %out")
	w.at(0, "out: %r = phi i32 [ 0, %entry ]")
	w.repeat(n, ", [ %v#, %a# ]")
	w.at(0, "ret i32 %r")
}

func writeLoops(w *source, n int) {
	w.at(0, "br label %h0\nh0: %i0 = add i32 %x, 1\nbr label %h1")
	w.repeat(n, "h#: %i# = phi i32 [ %i<, %h< ], [ %n#, %l# ]\n%v# = load i32, ptr %p\nbr label %h>")
	w.at(n, "h>: br label %l#")
	for i := n; i > 0; i-- {
		w.at(i, `l#: %n# = add i32 %i#, 1
			store i32 %n#, ptr %q
			%c# = icmp slt i32 %n#, %v#
			br i1 %c#, label %h#, label %l<`)
	}
	w.at(0, "l0: ret i32 0")
}

// writePhis writes a ladder that control climbs both ways, so all its phis are on cycles.
func writePhis(w *source, n int) {
	w.at(0, "br label %b0\nb0: %u0 = add i32 %x, 1\n%v0 = add i32 %x, 2\n%w0 = add i32 %x, 3\nbr label %b1")
	w.repeat(n, `b#: %u# = phi i32 [ %u<, %b< ], [ %u>, %d> ]
		%v# = phi i32 [ %v<, %b< ], [ %w>, %d> ]
		%w# = phi i32 [ %w<, %b< ], [ %v>, %d> ]
		%c# = load volatile i1, ptr %p
		br i1 %c#, label %b>, label %d#`)
	for i := 2; i <= n+1; i++ {
		w.at(i, "d#: call void @use(i32 %v#)\nbr label %b<")
	}
	w.at(n, `d1: ret i32 %u1
	b>: %u> = add i32 %u#, 0
		%v> = add i32 %v#, 1
		%w> = add i32 %w#, 1
		br label %d>`)
}

// writeAllocas writes slots that are all live from the first block to the last.
func writeAllocas(w *source, n int) {
	w.repeat(n, "%s# = alloca { i32, i32 }\nstore i32 #, ptr %s#")
	w.repeat(n, `%c# = load volatile i1, ptr %p
		br i1 %c#, label %a#, label %j#
	a#: store i32 %x, ptr %s#
		br label %j#
	j#:`)
	w.repeat(n, "%v# = load i32, ptr %s#\ncall void @use(i32 %v#)\nstore i32 %v#, ptr %q")
	w.at(0, "ret i32 0")
}
