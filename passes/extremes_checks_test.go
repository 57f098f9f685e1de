package passes_test

func init() {
	extremes = append(extremes, extreme{"checks", 12, writeChecks}, extreme{"dispatch", 12, writeDispatch})
}

// Each loop starts where the last one ended, so that a proof could lead through all of them.
func writeChecks(w *source, n int) {
	w.at(0, "br label %done0\ndone0:\n%i0 = and i32 %x, 7")
	w.repeat(n, `br label %head#
head#:
%i# = phi i32 [%i<, %done<], [%next#, %body#]
%more# = icmp slt i32 %i#, %x
br i1 %more#, label %body#, label %done#
body#:
call void @rt.check.nil(ptr %p)
call void @rt.check.bounds.i32(i32 %i#, i32 %x)
%step# = load i32, ptr %p
%next# = add i32 %i#, %step#
call void @rt.check.bounds.i32(i32 %next#, i32 %i<)
br label %head#
done#:
store i32 %i#, ptr %q`)
	w.endWith("declare void @rt.check.nil(ptr)\ndeclare void @rt.check.bounds.i32(i32, i32)\n")
}

// Each interface value and closure may be any of those before it, and so may hold any of the boxes.
func writeDispatch(w *source, n int) {
	w.at(0, "%i0 = call {ptr, ptr} @rt.iface.make(ptr @table, ptr %p)\n%f0 = call ptr @rt.closure.make(ptr @use, i32 %x)")
	w.repeat(n, `%c# = icmp eq i32 %x, #
%box# = call ptr @rt.box(ptr null, i32 #)
%made# = call {ptr, ptr} @rt.iface.make(ptr @table, ptr %box#)
%i# = select i1 %c#, {ptr, ptr} %made#, {ptr, ptr} %i<
%data# = call ptr @rt.iface.data({ptr, ptr} %i#)
%n# = call i32 @rt.unbox(ptr %data#)
%method# = call ptr @rt.iface.method({ptr, ptr} %i#, i32 0)
call void %method#(i32 %n#)
%closure# = call ptr @rt.closure.make(ptr @use, i32 #)
%f# = select i1 %c#, ptr %closure#, ptr %f<
%code# = call ptr @rt.closure.code(ptr %f#)
call void %code#(i32 %n#)`)
	w.endWith(`@table = constant [2 x ptr] [ptr @table, ptr @use]
declare {ptr, ptr} @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.data({ptr, ptr})
declare ptr @rt.iface.method({ptr, ptr}, i32)
declare ptr @rt.box(ptr, i32)
declare i32 @rt.unbox(ptr)
declare ptr @rt.closure.make(ptr, i32)
declare ptr @rt.closure.code(ptr)
`)
}

// endWith ends the function, and leaves another open for the closing brace.
func (w *source) endWith(declarations string) {
	w.WriteString("ret i32 0\n}\n" + declarations + "define void @last() {\nret void\n")
}
