package passes_test

import (
	"testing"

	"github.com/optbench/optbench/passes"
)

// callGraphs are synthetic modules of shapes that tempt an inliner, or a loop pass, into more than linear work.
var callGraphs = []callGraph{
	{"deep", 6, func(w *source, n int) { writeChain(w, n, "internal", "") }},
	{"deep-exported", 6, func(w *source, n int) { writeChain(w, n, "", "") }},
	{"doubling", 7, func(w *source, n int) { writeChain(w, n, "internal", "%s = call i32 @f<(i32 %r, ptr %p)") }},
	{"wide", 7, writeFan},
	{"popular", 7, writePopular},
	{"cycle", 9, writeCycle},
	{"invokes", 9, writeInvokes},
	{"nest", 9, writeNest},
}

type callGraph struct {
	name  string
	insts int // for each repetition
	write func(w *source, n int)
}

func (g callGraph) build(insts int) []byte {
	var w source
	w.WriteString("declare i32 @use(i32)\ndeclare i32 @personality(...)\n")
	g.write(&w, insts/g.insts)
	return w.Bytes()
}

const leafBody = `(i32 %x, ptr %p) {
	%v = load i32, ptr %p
	%w = mul i32 %v, %x
	%u = xor i32 %w, #
	store volatile i32 %u, ptr %p
	ret i32 %u
}`

func writeChain(w *source, n int, linkage, more string) {
	w.at(0, "define "+linkage+" i32 @f0"+leafBody)
	w.repeat(n, "define "+linkage+` i32 @f#(i32 %x, ptr %p) {
		%y = mul i32 %x, %x
		%z = xor i32 %y, #
		%r = call i32 @f<(i32 %z, ptr %p)
		`+more+`
		store volatile i32 %r, ptr %p
		ret i32 %r
	}`)
	w.at(n, "define i32 @main(i32 %x, ptr %p) {\n%r = call i32 @f#(i32 %x, ptr %p)\nret i32 %r\n}")
}

func writeFan(w *source, n int) {
	w.repeat(n, "define internal i32 @f#"+leafBody)
	w.at(0, "define i32 @main(i32 %r0, ptr %p) {")
	w.repeat(n, "%r# = call i32 @f#(i32 %r<, ptr %p)")
	w.at(n, "ret i32 %r#\n}")
}

func writePopular(w *source, n int) {
	w.at(0, "define internal i32 @leaf"+leafBody)
	w.repeat(n, `define i32 @f#(i32 %x, ptr %p) {
		%a = call i32 @leaf(i32 #, ptr %p)
		%b = call i32 @leaf(i32 %x, ptr %p)
		%c = add i32 %a, %b
		ret i32 %c
	}`)
}

func writeCycle(w *source, n int) {
	w.at(n, "define i32 @f0(i32 %x) {\n%r = call i32 @f#(i32 %x)\nret i32 %r\n}")
	w.repeat(n, `define internal i32 @f#(i32 %x) {
		%done = icmp eq i32 %x, #
		br i1 %done, label %out, label %more
	more: %y = call i32 @use(i32 %x)
		%a = call i32 @f<(i32 %y)
		%b = call i32 @f0(i32 %a)
		ret i32 %b
	out: ret i32 #
	}`)
}

func writeInvokes(w *source, n int) {
	w.repeat(n, `define internal i32 @f#(i32 %x) personality ptr @personality {
		%r = invoke i32 @use(i32 %x) to label %ok unwind label %pad
	ok: ret i32 %r
	pad: %e = landingpad { ptr, i32 } cleanup
		%c = call i32 @use(i32 #)
		resume { ptr, i32 } %e
	}`)
	w.at(0, "define i32 @main(i32 %r0) personality ptr @personality {")
	w.repeat(n, "%r# = invoke i32 @f#(i32 %r<) to label %b# unwind label %pad\nb#:")
	w.at(n, "ret i32 %r#\npad: %e = landingpad { ptr, i32 } catch ptr null\nret i32 0\n}")
}

func writeNest(w *source, n int) {
	w.at(0, "define void @nest(i32 %x, ptr %p) {\nbr label %in0\nin0: br label %top1")
	w.repeat(n, `top#: %i# = phi i32 [ 0, %in< ], [ %j#, %out> ]
		%c# = icmp slt i32 %i#, %x
		br i1 %c#, label %in#, label %out#
	in#: %k# = mul i32 %x, #
		%s# = add i32 %k#, %i#
		store i32 %s#, ptr %p
		br label %top>
	out>: %j# = add nsw i32 %i#, 1
		br label %top#`)
	w.at(n, "top>: br label %out>\nout1: ret void\n}")
}

func TestInliningKeepsWithinItsBound(t *testing.T) {
	for _, shape := range callGraphs {
		src := shape.build(2000)
		text, err := runModule(t, passes.Builtin(), src, "inline<threshold=1000>", 1)
		if err != nil {
			t.Fatalf("%s: %v", shape.name, err)
		}
		before := parseModule(t, src).Funcs()
		for i, f := range parseModule(t, text).Funcs() {
			// The last callee may overstep a budget by its cost.
			if size := before[i].NumInsts(); f.NumInsts() > size+1300+40*size+1500 {
				t.Errorf("%s: @%s grew from %d to %d instructions", shape.name, f.Name(), size, f.NumInsts())
			}
		}
	}
}
