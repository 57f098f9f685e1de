; Each function stores 1, does something else, and loads: the load is forwarded
; exactly if alias analysis shows that the thing between left the 1 alone.
; passes: memory-opt

@g = global i32 0
@h = global i32 0
@other_name = alias i32, ptr @g
@holder = global ptr null

declare void @unknown()
declare void @keep(ptr)
declare void @look(ptr readonly captures(none))
declare void @change(ptr captures(none))
declare void @only_args(ptr) memory(argmem: readwrite)
declare noalias ptr @malloc(i64)
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.experimental.noalias.scope.decl(metadata)

; fires: forward-store
define i32 @distinct_globals() {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %v = load i32, ptr @g
  ret i32 %v
}

; unchanged
define i32 @alias_of_a_global() {
  store i32 1, ptr @g
  store i32 2, ptr @other_name
  %v = load i32, ptr @g
  ret i32 %v
}

; fires: forward-store
define i32 @next_element(ptr %p, i32 %i) {
  %wide = sext i32 %i to i64
  %this = getelementptr i32, ptr %p, i64 %wide
  %j = add nsw i32 %i, 1
  %next = getelementptr i32, ptr %p, i32 %j
  store i32 1, ptr %this
  store i32 2, ptr %next
  %v = load i32, ptr %this
  ret i32 %v
}

; %j may wrap, so that %back need not be %this.
; unchanged
define i32 @index_may_wrap(ptr %p, i8 %i) {
  %this = getelementptr i32, ptr %p, i8 %i
  %j = add i8 %i, 1
  %next = getelementptr i32, ptr %p, i8 %j
  %back = getelementptr i32, ptr %next, i64 -1
  store i32 1, ptr %this
  %v = load i32, ptr %back
  ret i32 %v
}

; fires: forward-store
define i32 @other_field_of_any_element(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 0
  %b = getelementptr { i32, i32 }, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

; unchanged
define i32 @overlapping_by_a_byte(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -3
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: forward-store
define i32 @before_the_escape() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @look(ptr %p)
  call void @unknown()
  %q = load ptr, ptr @holder
  store i32 2, ptr %q
  %v = load i32, ptr %p
  call void @keep(ptr %p)
  ret i32 %v
}

; fires: forward-store
define i32 @escaped_for_reading() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @keep(ptr readonly captures(address, read_provenance) %p)
  call void @unknown()
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: forward-store
define i32 @same_value_through_any_pointer(ptr %p, ptr %q) {
  store i32 1, ptr %p, align 4
  store i32 1, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; unchanged
define i32 @same_value_that_may_straddle(ptr %p, ptr %q) {
  store i32 1, ptr %p, align 4
  store i32 1, ptr %q, align 2
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; unchanged
define i32 @after_the_escape() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  %q = load ptr, ptr @holder
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @escaped_on_an_earlier_trip(i1 %c) {
entry:
  %p = alloca i32
  br label %loop
loop:
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  call void @keep(ptr %p)
  br i1 %c, label %loop, label %done
done:
  ret i32 %v
}

; fires: forward-store
define i32 @new_on_each_trip(i1 %c) {
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @unknown()
  %v = load i32, ptr %p
  call void @keep(ptr %p)
  br i1 %c, label %loop, label %done
done:
  ret i32 %v
}

; unchanged
define i32 @reached_through_a_select(i1 %c, ptr %other) {
  %p = alloca i32
  %q = select i1 %c, ptr %p, ptr %other
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @written_but_not_captured() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @change(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @returns_twice(ptr %buffer) {
  %p = alloca i32
  store i32 1, ptr %p
  %again = call i32 @setjmp(ptr %buffer)
  %v = load i32, ptr %p
  store i32 2, ptr %p
  call void @unknown()
  ret i32 %v
}

; fires: forward-store
define i32 @noalias_parameter(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  call void @unknown()
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: forward-store
define i32 @call_touches_only_its_argument() {
  store i32 1, ptr @g
  call void @only_args(ptr @h)
  %v = load i32, ptr @g
  ret i32 %v
}

; fires: forward-store
define i32 @other_type_and_other_field(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  store float 2.0, ptr %q, !tbaa !12
  store i32 3, ptr %q, !tbaa !14
  %v = load i32, ptr %p, !tbaa !13
  ret i32 %v
}

; unchanged
define i32 @types_that_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  store i8 2, ptr %q, !tbaa !10
  %a = load i32, ptr %p, !tbaa !13
  store i32 2, ptr %q, !tbaa !11
  %b = load i32, ptr %p, !tbaa !13
  store i32 3, ptr %q, !tbaa !15
  %c = load i32, ptr %p, !tbaa !13
  ret i32 %c
}

; fires: forward-store
define i32 @other_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !22
  store i32 2, ptr %q, !noalias !22
  %v = load i32, ptr %p, !alias.scope !22
  ret i32 %v
}

; unchanged
define i32 @scope_declared_anew(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !22
  call void @llvm.experimental.noalias.scope.decl(metadata !22)
  %v = load i32, ptr %p, !alias.scope !22
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"another language"}
!6 = !{!"number", !5, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}
