; First-class aggregates, both those held in registers and those held in memory.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%small = type { i8, { double, [2 x i16] }, {}, i1, ptr }
%large = type { i64, [40 x i32], %small }
%huge = type [2000 x i16]

@byte = global i8 77

define internal %small @pick(i1 %first, %small %a, %small %b) {
  %r = select i1 %first, %small %a, %small %b
  ret %small %r
}

define void @small(i1 zeroext %first, ptr %p) {
  %a = load %small, ptr %p
  %r = call %small @pick(i1 %first, %small %a, %small { i8 1, { double, [2 x i16] } { double 2.5, [2 x i16] [i16 3, i16 4] }, {} zeroinitializer, i1 true, ptr @byte })
  %n = extractvalue %small %a, 1, 1, 1
  %s = insertvalue %small %r, i16 %n, 1, 1, 0
  store %small %s, ptr %p
  ret void
}

define internal %large @bump(%large %x) {
  %n = extractvalue %large %x, 1, 39
  %m = add i32 %n, 1
  %y = insertvalue %large %x, i32 %m, 1, 39
  ret %large %y
}

; Two values change places n times, and one of them is bumped on each round.
define void @swap(ptr %p, ptr %q, i32 %n) {
entry:
  %start = load %large, ptr %p
  store %large zeroinitializer, ptr %p
  br label %loop
loop:
  %a = phi %large [ %start, %entry ], [ %b, %loop ]
  %b = phi %large [ { i64 5, [40 x i32] zeroinitializer, %small { i8 0, { double, [2 x i16] } zeroinitializer, {} zeroinitializer, i1 false, ptr @byte } }, %entry ], [ %bumped, %loop ]
  %old = phi %large [ zeroinitializer, %entry ], [ %a, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bumped = call %large @bump(%large %a)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %end
end:
  %inner = extractvalue %large %old, 1
  %r = insertvalue %large %b, [40 x i32] %inner, 1
  store %large %a, ptr %p
  store %large %r, ptr %q
  ret void
}

define internal i16 @last(i64 %before, %huge %x, i16 %after) {
  %n = extractvalue %huge %x, 1999
  %r = add i16 %n, %after
  ret i16 %r
}

define i16 @huge(ptr %p, i1 zeroext %zero) {
  %x = load %huge, ptr %p
  store %huge zeroinitializer, ptr %p
  %y = select i1 %zero, %huge zeroinitializer, %huge %x
  %r = call i16 @last(i64 0, %huge %y, i16 1)
  ret i16 %r
}

define void @overlap(ptr %from, ptr %to) {
  %x = load [5 x i64], ptr %from
  store [5 x i64] %x, ptr %to
  ret void
}

; The third float comes back on the x87 stack.
define internal { double, float, double, float } @floats(double %x) {
  %r = insertvalue { double, float, double, float } { double 1.0, float 2.0, double poison, float 4.0 }, double %x, 2
  ret { double, float, double, float } %r
}

define void @four_floats(ptr %p) {
  %r = call { double, float, double, float } @floats(double 3.0)
  store { double, float, double, float } %r, ptr %p
  ret void
}
