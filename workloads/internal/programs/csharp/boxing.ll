; Value types that pass through object.

@sealed = constant [1 x ptr] [ptr null]
@Int32 = constant { ptr, ptr, ptr, i64, ptr } { ptr @Int32, ptr null, ptr @sealed, i64 4, ptr null }
@Double = constant { ptr, ptr, ptr, i64, ptr } { ptr @Double, ptr null, ptr @sealed, i64 8, ptr null }

; int Describe(int n) { object o = n; if (o is double) return -1; return (int)o + 1; }
define i32 @Describe(i32 %n) {
  %o = call ptr @rt.box(ptr @Int32, i32 %n)
  %isDouble = call i1 @rt.isa(ptr %o, ptr @Double, i32 1)
  br i1 %isDouble, label %real, label %whole
real:
  ret i32 -1
whole:
  call void @rt.check.nil(ptr %o)
  %isInt = call i1 @rt.isa(ptr %o, ptr @Int32, i32 1)
  call void @rt.check(i1 %isInt, i32 6)
  %value = call i32 @rt.unbox(ptr %o)
  %sum = add i32 %value, 1
  ret i32 %sum
}

; int Traced(int n, bool verbose) { object o = n; if (verbose) Console.WriteLine(o); return (int)o; }
define i32 @Traced(i32 %n, i1 %verbose) {
  %o = call ptr @rt.box(ptr @Int32, i32 %n)
  br i1 %verbose, label %trace, label %done
trace:
  call void @Console.WriteLine(ptr %o)
  br label %done
done:
  %isInt = call i1 @rt.isa(ptr %o, ptr @Int32, i32 1)
  call void @rt.check(i1 %isInt, i32 6)
  %value = call i32 @rt.unbox(ptr %o)
  ret i32 %value
}

declare void @Console.WriteLine(ptr)
declare ptr @rt.box(ptr, i32)
declare void @rt.check(i1, i32)
declare void @rt.check.nil(ptr)
declare i1 @rt.isa(ptr, ptr, i32)
declare i32 @rt.unbox(ptr)
