; A copy-on-write array. Its buffer holds the count, and then up to four elements.

@Buffer = constant { ptr, ptr, ptr, i64, ptr } { ptr @Buffer, ptr null, ptr null, i64 40, ptr null }

; func pair(_ x: Int, _ y: Int) -> [Int] { var a = [x, 0]; a[1] = y; return a }
define ptr @pair(i64 %x, i64 %y) nounwind {
entry:
  %buffer = call ptr @rt.instance(ptr @Buffer)
  store i64 2, ptr %buffer
  %first = getelementptr inbounds i8, ptr %buffer, i64 8
  store i64 %x, ptr %first
  call void @rt.retain(ptr %buffer)
  %count = load i64, ptr %buffer
  call void @rt.release(ptr %buffer)
  call void @rt.check.bounds(i64 1, i64 %count)
  %unique = call i1 @rt.unique(ptr %buffer)
  br i1 %unique, label %write, label %copy
copy:
  %clone = call ptr @Buffer.copy(ptr %buffer)
  call void @rt.release(ptr %buffer)
  br label %write
write:
  %own = phi ptr [ %buffer, %entry ], [ %clone, %copy ]
  %second = getelementptr inbounds i8, ptr %own, i64 16
  %element = call ptr @rt.depend(ptr %second, ptr %own)
  store i64 %y, ptr %element
  ret ptr %own
}

; func clearFirst(_ a: inout [Int]) { a[0] = 0 }
define void @clearFirst(ptr %a) nounwind {
  %buffer = load ptr, ptr %a
  %unique = call i1 @rt.unique(ptr %buffer)
  br i1 %unique, label %write, label %copy
copy:
  %clone = call ptr @Buffer.copy(ptr %buffer)
  store ptr %clone, ptr %a
  call void @rt.release(ptr %buffer)
  br label %write
write:
  %own = load ptr, ptr %a
  call void @rt.retain(ptr %own)
  %count = load i64, ptr %own
  call void @rt.check.bounds(i64 0, i64 %count)
  %first = getelementptr inbounds i8, ptr %own, i64 8
  %element = call ptr @rt.depend(ptr %first, ptr %own)
  store i64 0, ptr %element
  call void @rt.release(ptr %own)
  ret void
}

; func sum(_ a: [Int]) -> Int { var total = 0; for x in a { total &+= x }; return total }
define i64 @sum(ptr %a) nounwind {
entry:
  call void @rt.retain(ptr %a)
  %count = load i64, ptr %a
  %elements = getelementptr inbounds i8, ptr %a, i64 8
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %total = phi i64 [ 0, %entry ], [ %added, %body ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %body, label %done
body:
  call void @rt.retain(ptr %a)
  call void @rt.check.bounds(i64 %i, i64 %count)
  %base = call ptr @rt.depend(ptr %elements, ptr %a)
  %address = getelementptr inbounds i64, ptr %base, i64 %i
  %x = load i64, ptr %address
  call void @rt.release(ptr %a)
  %added = add i64 %total, %x
  %next = add i64 %i, 1
  br label %test
done:
  call void @rt.release(ptr %a)
  ret i64 %total
}

declare ptr @Buffer.copy(ptr) nounwind
declare void @rt.check.bounds(i64, i64)
declare ptr @rt.depend(ptr, ptr)
declare ptr @rt.instance(ptr)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
declare i1 @rt.unique(ptr)
