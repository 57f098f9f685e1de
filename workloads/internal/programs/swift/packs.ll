; Variadic generics, after inlining into their callers.

; func ends<each T>(_ item: repeat each T) shows the first and last items, and returns how many there are.
; func three(_ a: A, _ b: B, _ c: C) -> Int { ends(a, b, c) }
define i64 @three(ptr %a, ptr %b, ptr %c) nounwind {
  call void @rt.retain(ptr %a)
  call void @rt.retain(ptr %b)
  call void @rt.retain(ptr %c)
  %pack = call ptr @rt.tuple(ptr %a, ptr %b, ptr %c)
  %count = call i64 @rt.unbox(ptr %pack)
  call void @rt.check.bounds(i64 0, i64 %count)
  %first = call ptr @rt.item(ptr %pack, i64 0)
  call void @rt.retain(ptr %first)
  call void @show(ptr %first)
  call void @rt.release(ptr %first)
  %end = sub i64 %count, 1
  %last = call ptr @rt.item(ptr %pack, i64 %end)
  call void @rt.retain(ptr %last)
  call void @show(ptr %last)
  call void @rt.release(ptr %last)
  call void @rt.release(ptr %pack)
  call void @rt.release(ptr %c)
  call void @rt.release(ptr %b)
  call void @rt.release(ptr %a)
  ret i64 %count
}

; func both(_ a: A, _ b: B) { for item in repeat each (a, b) { show(item) } }
define void @both(ptr %a, ptr %b) nounwind {
entry:
  %pack = call ptr @rt.tuple.ptr.ptr(ptr %a, ptr %b)
  br label %each
each:
  %i = phi i64 [ 0, %entry ], [ %next, %each ]
  call void @rt.retain(ptr %pack)
  %item = call ptr @rt.item(ptr %pack, i64 %i)
  call void @show(ptr %item)
  %count = call i64 @rt.unbox(ptr %pack)
  call void @rt.release(ptr %pack)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %each, label %done
done:
  call void @rt.release(ptr %pack)
  ret void
}

declare void @rt.check.bounds(i64, i64)
declare ptr @rt.item(ptr, i64)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
declare ptr @rt.tuple(ptr, ptr, ptr)
declare ptr @rt.tuple.ptr.ptr(ptr, ptr)
declare i64 @rt.unbox(ptr)
declare void @show(ptr) nounwind
