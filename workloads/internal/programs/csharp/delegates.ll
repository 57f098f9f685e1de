; Delegates of a static method, of an instance method, and of a virtual one.

@sealed = constant [1 x ptr] [ptr null]
@Filter = constant { ptr, ptr, ptr, i64, ptr, ptr } { ptr @Filter, ptr null, ptr null, i64 8, ptr null, ptr @Filter.Apply }
@Doubler = constant { ptr, ptr, ptr, i64, ptr, ptr } { ptr @Doubler, ptr @Filter, ptr @sealed, i64 8, ptr null, ptr @Doubler.Apply }

declare i32 @Math.Abs(i32)
declare i32 @Counter.Add(ptr, i32)
declare i32 @Filter.Apply(ptr, i32)
declare i32 @Doubler.Apply(ptr, i32)

; int Distance(int a, int b) { Func<int, int> f = Math.Abs; return f(a - b); }
define i32 @Distance(i32 %a, i32 %b) {
  %f = alloca ptr
  %made = call ptr @runtime$makeStaticDelegate(ptr @Math.Abs)
  store ptr %made, ptr %f
  %d = load ptr, ptr %f
  call void @rt.check.nil(ptr %d)
  %difference = sub i32 %a, %b
  %result = call i32 @runtime$invoke(ptr %d, i32 %difference)
  ret i32 %result
}

; void Count(Counter c, int n) { Func<int, int> add = c.Add; for (int i = 0; i < n; i++) add(i); }
define void @Count(ptr %c, i32 %n) {
entry:
  call void @rt.check.nil(ptr %c)
  %add = call ptr @runtime$makeDelegate(ptr @Counter.Add, ptr %c)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @rt.check.nil(ptr %add)
  %ignored = call i32 @runtime$invoke(ptr %add, i32 %i)
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

; int Double(int x) { Filter filter = new Doubler(); Func<int, int> f = filter.Apply; return f(x); }
define i32 @Double(i32 %x) {
  %new = call ptr @rt.instance(ptr @Doubler)
  %filter = call ptr @rt.convert(ptr %new)
  call void @rt.check.nil(ptr %filter)
  %f = call ptr @runtime$makeVirtualDelegate(ptr %filter, i32 4)
  %result = call i32 @runtime$invoke(ptr %f, i32 %x)
  ret i32 %result
}

; void Subscribe(Button b, Counter c) { b.Click = c.Add; }
define void @Subscribe(ptr %b, ptr %c) {
  call void @rt.check.nil(ptr %c)
  %handler = call ptr @runtime$makeDelegate(ptr @Counter.Add, ptr %c)
  call void @rt.check.nil(ptr %b)
  store ptr %handler, ptr %b
  ret void
}

declare void @rt.check.nil(ptr)
declare ptr @rt.convert(ptr)
declare ptr @rt.instance(ptr)
declare i32 @runtime$invoke(ptr, i32)
declare ptr @runtime$makeDelegate(ptr, ptr)
declare ptr @runtime$makeStaticDelegate(ptr)
declare ptr @runtime$makeVirtualDelegate(ptr, i32)
