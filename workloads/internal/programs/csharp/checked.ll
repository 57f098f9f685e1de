; Checked arithmetic over an array, which holds its length and then its elements.

; int Sum(int[] a) { int total = 0; checked { for (int i = 0; i < a.Length; i++) total += a[i]; } return total; }
define i32 @Sum(ptr %a) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %added, %body ]
  call void @rt.check.nil(ptr %a)
  %length = load i32, ptr %a, !range !0
  %more = icmp slt i32 %i, %length
  br i1 %more, label %body, label %done
body:
  call void @rt.check.nil(ptr %a)
  %bound = load i32, ptr %a, !range !0
  call void @rt.check.bounds(i32 %i, i32 %bound)
  %elements = getelementptr inbounds i8, ptr %a, i64 8
  %address = getelementptr inbounds i32, ptr %elements, i32 %i
  %x = load i32, ptr %address
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %total, i32 %x)
  %added = extractvalue { i32, i1 } %sum, 0
  %overflows = extractvalue { i32, i1 } %sum, 1
  %fits = xor i1 %overflows, true
  call void @rt.check(i1 %fits, i32 7)
  %step = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 1)
  %next = extractvalue { i32, i1 } %step, 0
  %wraps = extractvalue { i32, i1 } %step, 1
  %counts = xor i1 %wraps, true
  call void @rt.check(i1 %counts, i32 7)
  br label %test
done:
  ret i32 %total
}

; byte Low(int x) { return checked((byte)(x & 255)); }
define i8 @Low(i32 %x) {
  %low = and i32 %x, 255
  %fits = icmp ule i32 %low, 255
  call void @rt.check(i1 %fits, i32 7)
  %byte = trunc i32 %low to i8
  ret i8 %byte
}

!0 = !{i32 0, i32 2147483647}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare void @rt.check(i1, i32)
declare void @rt.check.bounds(i32, i32)
declare void @rt.check.nil(ptr)
