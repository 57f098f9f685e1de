; passes: fold-cmp-bool

@runtime$False = external constant i8
@runtime$True = external constant i8

declare ptr @rt.dynamic.is(ptr, ptr)
declare ptr @rt.dynamic.less(ptr, ptr)
declare ptr @rt.dynamic.not(ptr)
declare i1 @rt.dynamic.truth.i1(ptr)

@sink = global ptr null

; fires: compare
define ptr @branch_on_a_compare(ptr %a, ptr %b) {
entry:
  %less = call ptr @rt.dynamic.less(ptr %a, ptr %b)
  %holds = call i1 @rt.dynamic.truth.i1(ptr %less)
  br i1 %holds, label %first, label %second
first:
  ret ptr %a
second:
  ret ptr %b
}

; An override may give any object.
; unchanged
define i1 @result_also_kept(ptr %a, ptr %b) {
  %less = call ptr @rt.dynamic.less(ptr %a, ptr %b)
  %holds = call i1 @rt.dynamic.truth.i1(ptr %less)
  store ptr %less, ptr @sink
  ret i1 %holds
}

; unchanged
define i1 @store_before_the_test(ptr %a, ptr %b) {
  %less = call ptr @rt.dynamic.less(ptr %a, ptr %b)
  store ptr %a, ptr @sink
  %holds = call i1 @rt.dynamic.truth.i1(ptr %less)
  ret i1 %holds
}

; fires: bool
define i1 @bool_also_kept(ptr %a, ptr %b) {
  %same = call ptr @rt.dynamic.is(ptr %a, ptr %b)
  store ptr %same, ptr @sink
  %other = call ptr @rt.dynamic.not(ptr %same)
  %holds = icmp ne ptr %other, @runtime$False
  ret i1 %holds
}

; fires: bool
define i1 @bools_through_a_phi(ptr %a, i64 %n, i1 %c) {
entry:
  %negative = icmp slt i64 %n, 0
  %boxed = select i1 %negative, ptr @runtime$True, ptr @runtime$False
  br i1 %c, label %second, label %join
second:
  %empty = call ptr @rt.dynamic.not(ptr %a)
  br label %join
join:
  %either = phi ptr [ %boxed, %entry ], [ %empty, %second ]
  %holds = call i1 @rt.dynamic.truth.i1(ptr %either)
  ret i1 %holds
}

; unchanged
define i1 @may_be_no_bool(ptr %a, i1 %c) {
  %either = select i1 %c, ptr @runtime$True, ptr %a
  %holds = call i1 @rt.dynamic.truth.i1(ptr %either)
  ret i1 %holds
}
