package passes_test

func init() {
	extremes = append(extremes, extreme{"nested-copies", 4, writeNestedCopies}, extreme{"optionals", 11, writeOptionals})
}

func (w *source) beginCounted() {
	w.Reset()
	w.WriteString(`declare void @rt.retain(ptr)
		declare void @rt.release(ptr)
		declare ptr @rt.convert(ptr)
		declare { i32, {}, i64 } @rt.enum.make(i32, i64)
		declare i32 @rt.enum.case({ i32, {}, i64 })
		declare i64 @rt.enum.payload({ i32, {}, i64 }, i32)
		declare i64 @runtime$invoke(ptr, i64)
		define i64 @extreme(ptr %x, { i32, {}, i64 } %e0, i64 %v0) nounwind {
		b0:
		%x0 = call ptr @rt.convert(ptr %x)
		`)
}

// One block, in which every retain comes before every release.
func writeNestedCopies(w *source, n int) {
	w.beginCounted()
	w.repeat(n, `%x# = call ptr @rt.convert(ptr %x<)
		call void @rt.retain(ptr %x#)
		%v# = call i64 @runtime$invoke(ptr %x, i64 %v<)`)
	w.repeat(n, "call void @rt.release(ptr %x#)")
	w.at(n, "ret i64 %v#")
}

// A chain of tests of an enum, each within a copy, and each of which may make it anew.
func writeOptionals(w *source, n int) {
	w.beginCounted()
	w.repeat(n, `call void @rt.retain(ptr %x)
		%case# = call i32 @rt.enum.case({ i32, {}, i64 } %e<)
		%is# = icmp eq i32 %case#, 1
		br i1 %is#, label %some#, label %b#
		some#:
		%p# = call i64 @rt.enum.payload({ i32, {}, i64 } %e<, i32 1)
		%q# = add i64 %p#, 1
		%new# = call { i32, {}, i64 } @rt.enum.make(i32 1, i64 %q#)
		br label %b#
		b#:
		%e# = phi { i32, {}, i64 } [ %e<, %b< ], [ %new#, %some# ]
		call void @rt.release(ptr %x)`)
	w.at(n, "%last = call i64 @rt.enum.payload({ i32, {}, i64 } %e#, i32 1)\nret i64 %last")
}
