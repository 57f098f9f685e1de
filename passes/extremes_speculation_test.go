package passes_test

func init() {
	extremes = append(extremes,
		extreme{"checked-sums", 6, writeCheckedSums}, extreme{"records", 12, writeRecords}, extreme{"carried-objects", 8, writeCarriedObjects})
}

// beginSpeculation starts again, with a function that speculates.
func (w *source) beginSpeculation() {
	w.Reset()
	w.WriteString(`@runtime$Float = external constant i8
		@runtime$Record = external constant i8
		@runtime$String = external constant i8
		@text = constant [26 x i8] c"r0 = add r0 r1; return r0\00"
		@code = constant { ptr } { ptr @text }
		@unseen = external constant ptr
		@name = constant { ptr, i64 } { ptr @runtime$String, i64 0 }
		@empty = external constant i8
		@full = external constant i8
		declare i32 @rt.int32.add(i32, i32, i32)
		declare i32 @rt.truncate(double)
		declare ptr @rt.guard.shape(ptr, ptr)
		declare ptr @rt.new(ptr, i64)
		declare ptr @rt.box(ptr, double)
		declare double @rt.unbox(ptr)
		declare ptr @rt.concat(ptr, ptr)
		declare void @rt.transition(ptr, ptr)
		declare void @rt.inline.enter(ptr)
		declare void @rt.inline.leave()
		define ptr @extreme(i32 %x, i1 %c, ptr %out) {
		b0:
		%n0 = and i32 %x, 1
		%box0 = call ptr @rt.box(ptr @runtime$Float, double 0.0)
		%s0 = call ptr @rt.concat(ptr getelementptr (i8, ptr @name, i64 8), ptr getelementptr (i8, ptr @name, i64 8))
		`)
}

// One chain of checked sums through phis, whose demand climbs step by step, with a branch on one value before each.
func writeCheckedSums(w *source, n int) {
	w.beginSpeculation()
	w.repeat(n, `%below# = icmp slt i32 %n0, #
		br i1 %below#, label %add#, label %b#
		add#:
		%sum# = call i32 @rt.int32.add(i32 %n<, i32 %n0, i32 3) [ "deopt"(ptr @code, i32 0, i32 3, i32 %n<, i32 %n0, i32 %x) ]
		br label %b#
		b#:
		%n# = phi i32 [ %sum#, %add# ], [ %n<, %b< ]
		%wide# = sitofp i32 %n# to double`)
	w.at(n, `%bits = call i32 @rt.truncate(double %wide#)
		store i32 %bits, ptr %out
		ret ptr %box0`)
}

// Many records, each made in an inlined body, and one that is checked after every one of them.
func writeRecords(w *source, n int) {
	w.beginSpeculation()
	w.at(0, `%kept = call ptr @rt.new(ptr @runtime$Record, i64 16)
		store ptr @full, ptr %kept
		store ptr %kept, ptr %out`)
	w.repeat(n, `call void @rt.inline.enter(ptr @code)
		%r# = call ptr @rt.new(ptr @runtime$Record, i64 16)
		call void @rt.transition(ptr %r#, ptr @empty)
		br i1 %c, label %fill#, label %b#
		fill#:
		call void @rt.transition(ptr %r#, ptr @full)
		br label %b#
		b#:
		call void @rt.inline.leave()
		%checked# = call ptr @rt.guard.shape(ptr %kept, ptr @full) [ "deopt"(ptr @unseen, i32 0, i32 1, ptr %kept) ]
		%field# = getelementptr i8, ptr %checked#, i64 8
		store ptr %box0, ptr %field#`)
	w.at(n, "ret ptr %kept")
}

// Loops that each hand a box and a string on to the next, which makes one web of each.
func writeCarriedObjects(w *source, n int) {
	w.beginSpeculation()
	w.repeat(n, `br label %loop#
		loop#:
		%last# = phi ptr [ %box<, %b< ], [ %box#, %loop# ]
		%text# = phi ptr [ %s<, %b< ], [ %s#, %loop# ]
		%d# = call double @rt.unbox(ptr %last#)
		%box# = call ptr @rt.box(ptr @runtime$Float, double %d#)
		%s# = call ptr @rt.concat(ptr %text#, ptr getelementptr (i8, ptr @name, i64 8))
		store double %d#, ptr %out
		br i1 %c, label %loop#, label %b#
		b#:`)
	w.at(n, "ret ptr %s#")
}
