package passes_test

func init() {
	extremes = append(extremes, extreme{"operators", 5, writeOperators}, extreme{"boxed-loops", 9, writeBoxedLoops})
}

// beginDynamic starts again, with a function of dynamic objects.
func (w *source) beginDynamic() {
	w.Reset()
	w.WriteString(`@runtime$Int = external constant i8
		@runtime$String = external constant i8
		@runtime$Code = external constant i8
		@text = constant [10 x i8] c"return r0\00"
		@code = constant { ptr, ptr } { ptr @runtime$Code, ptr @text }
		@name = constant { ptr, i64 } { ptr @runtime$String, i64 0 }
		declare ptr @rt.guard.type(ptr, ptr, i32)
		declare void @rt.use(ptr)
		declare i1 @rt.isa(ptr, ptr, i32)
		declare ptr @rt.dynamic.xor(ptr, ptr)
		declare ptr @rt.dynamic.get(ptr, ptr)
		declare i1 @rt.dynamic.less(ptr, ptr)
		define ptr @extreme(ptr %x, ptr %y) {
		b0:
		%v0 = ` + guardInt("%x") + "\ncall void @rt.use(ptr %v0)\n")
}

func guardInt(x string) string {
	return "call ptr @rt.guard.type(ptr " + x + `, ptr @runtime$Int, i32 1)
		[ "deopt"(ptr getelementptr (i8, ptr @code, i64 8), i32 0, i32 1, ptr ` + x + ") ]"
}

// One block, in which each type follows from the last, one value is guarded
// again and again, and every attribute needs a diamond.
func writeOperators(w *source, n int) {
	w.beginDynamic()
	w.repeat(n, `%a# = call ptr @rt.dynamic.get(ptr @runtime$Int, ptr getelementptr (i8, ptr @name, i64 8))
		%g# = `+guardInt("%a#")+`
		%y# = `+guardInt("%y")+`
		call void @rt.use(ptr %g#)
		call void @rt.use(ptr %y#)
		%w# = call ptr @rt.dynamic.xor(ptr %g#, ptr %y#)
		%v# = call ptr @rt.dynamic.xor(ptr %w#, ptr %v<)`)
	w.at(n, "ret ptr %v#")
}

// Loops that hand a number on, which makes one web of boxes, with a class test after each.
func writeBoxedLoops(w *source, n int) {
	w.beginDynamic()
	w.repeat(n, `br label %loop#
		loop#:
		%i# = phi ptr [ %v<, %b< ], [ %next#, %loop# ]
		%next# = call ptr @rt.dynamic.xor(ptr %i#, ptr %v0)
		%more# = call i1 @rt.dynamic.less(ptr %next#, ptr %i#)
		br i1 %more#, label %loop#, label %test#
		test#:
		%int# = call i1 @rt.isa(ptr %next#, ptr @runtime$Int, i32 1)
		br i1 %int#, label %b#, label %other#
		other#:
		br label %b#
		b#:
		%v# = phi ptr [ %next#, %test# ], [ %v0, %other# ]`)
	w.at(n, "ret ptr %v#")
}
