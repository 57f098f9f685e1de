; passes: refcount

%class = type { ptr, ptr, ptr, i64, ptr }
@Plain = constant %class { ptr @Plain, ptr null, ptr null, i64 16, ptr null }
@Resource = constant %class { ptr @Resource, ptr null, ptr null, i64 16, ptr @take }

declare void @rt.retain(ptr)
declare void @rt.release(ptr)
declare i1 @rt.unique(ptr)
declare ptr @rt.depend(ptr, ptr)
declare ptr @rt.convert(ptr)
declare ptr @rt.refine(ptr, ptr, i32)
declare ptr @rt.instance(ptr)
declare ptr @rt.type(ptr)
declare i64 @rt.unbox(ptr)
declare ptr @rt.item(ptr, i64)
declare void @rt.check.nil(ptr)
declare void @take(ptr) nounwind
declare void @mayThrow()
declare ptr @getter(ptr) nounwind willreturn memory(read, inaccessiblemem: readwrite) "rt.owned"
declare ptr @throwing(ptr) willreturn memory(read, inaccessiblemem: readwrite) "rt.owned"
declare ptr @maker(ptr) nounwind willreturn
declare i32 @personality(...)

; fires: uncounted
define i1 @global() {
  call void @rt.retain(ptr @Plain)
  call void @rt.release(ptr null)
  %u = call i1 @rt.unique(ptr @Plain)
  ret i1 %u
}

; fires: pair
define i64 @interleaved(ptr %x, ptr %y) {
  call void @rt.retain(ptr %x)
  call void @rt.retain(ptr %y)
  call void @rt.check.nil(ptr %x)
  %n = load i64, ptr %x
  %up = call ptr @rt.convert(ptr %x)
  call void @rt.release(ptr %up)
  call void @rt.release(ptr %y)
  ret i64 %n
}

; fires: pair
define void @across_a_loop(ptr %x, i64 %n) {
entry:
  call void @rt.retain(ptr %x)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %x
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @release_with_another_way_in(ptr %x, i1 %c) {
  br i1 %c, label %copy, label %done
copy:
  call void @rt.retain(ptr %x)
  br label %done
done:
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @round_a_call(ptr %x) {
  call void @rt.retain(ptr %x)
  call void @take(ptr %x)
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define i64 @round_a_release(ptr %x, ptr %y) {
  call void @rt.retain(ptr %x)
  call void @rt.release(ptr %y)
  %n = load i64, ptr %x
  call void @rt.release(ptr %x)
  ret i64 %n
}

; unchanged
define i1 @round_a_test(ptr %x) {
  call void @rt.retain(ptr %x)
  %u = call i1 @rt.unique(ptr %x)
  call void @rt.release(ptr %x)
  ret i1 %u
}

; fires: nested-pair
define void @nested(ptr %x, i1 %c) {
  call void @rt.retain(ptr %x)
  br i1 %c, label %inner, label %done
inner:
  call void @rt.retain(ptr %x)
  call void @take(ptr %x)
  call void @rt.release(ptr %x)
  br label %done
done:
  call void @take(ptr null)
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @nested_but_may_unwind(ptr %x) {
  call void @rt.retain(ptr %x)
  call void @rt.retain(ptr %x)
  call void @mayThrow()
  call void @rt.release(ptr %x)
  call void @take(ptr %x)
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @outer_is_stored(ptr %x, ptr %field) {
  call void @rt.retain(ptr %x)
  store ptr %x, ptr %field
  call void @rt.retain(ptr %x)
  call void @take(ptr %x)
  call void @rt.release(ptr %x)
  ret void
}

; fires: partial-pair
define void @one_side(ptr %x, i1 %c) {
  call void @rt.retain(ptr %x)
  br i1 %c, label %keep, label %drop
keep:
  call void @take(ptr %x)
  ret void
drop:
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @neither_side(ptr %x, i1 %c) {
  call void @rt.retain(ptr %x)
  br i1 %c, label %keep, label %drop
keep:
  ret void
drop:
  call void @take(ptr %x)
  call void @rt.release(ptr %x)
  ret void
}

; fires: late-retain, early-release
define i64 @shortened(ptr %x) {
  call void @rt.retain(ptr %x)
  %n = load i64, ptr %x
  call void @take(ptr %x)
  %m = call i64 @rt.unbox(ptr @Plain)
  %sum = add i64 %n, %m
  call void @rt.release(ptr %x)
  ret i64 %sum
}

; fires: counted-object
define void @only_counted(i64 %n) {
  %x = call ptr @rt.instance(ptr @Plain)
  %field = getelementptr i8, ptr %x, i64 8
  store i64 %n, ptr %field
  call void @rt.retain(ptr %x)
  call void @take(ptr null)
  call void @rt.release(ptr %x)
  call void @rt.release(ptr %x)
  ret void
}

; unchanged
define void @with_a_deinit(ptr %class) {
  %x = call ptr @rt.instance(ptr @Resource)
  call void @rt.release(ptr %x)
  %y = call ptr @rt.instance(ptr %class)
  call void @rt.release(ptr %y)
  ret void
}

; fires: counted-call
define void @ignored_result(ptr %x) {
  %y = call ptr @getter(ptr %x)
  call void @rt.release(ptr %y)
  ret void
}

; unchanged
define i64 @results_that_matter(ptr %x) {
  %y = call ptr @getter(ptr %x)
  %n = load i64, ptr %y
  call void @rt.release(ptr %y)
  %z = call ptr @maker(ptr %x)
  call void @rt.release(ptr %z)
  %w = call ptr @throwing(ptr %x)
  call void @rt.release(ptr %w)
  ret i64 %n
}

; fires: counted-invoke
define i64 @ignored_error(ptr %x) personality ptr @personality {
  %y = invoke ptr @throwing(ptr %x) to label %returned unwind label %caught
returned:
  call void @rt.release(ptr %y)
  br label %done
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %r = phi i64 [ 0, %returned ], [ 0, %caught ]
  ret i64 %r
}

; unchanged
define i64 @noticed_error(ptr %x) personality ptr @personality {
  %y = invoke ptr @throwing(ptr %x) to label %returned unwind label %caught
returned:
  call void @rt.release(ptr %y)
  br label %done
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %r = phi i64 [ 0, %returned ], [ 1, %caught ]
  ret i64 %r
}

; fires: fresh-unique
define i1 @fresh(i1 %c) {
  %x = call ptr @rt.instance(ptr @Resource)
  br i1 %c, label %fill, label %test
fill:
  store i64 1, ptr %x
  call void @take(ptr null)
  br label %test
test:
  %u = call i1 @rt.unique(ptr %x)
  call void @rt.release(ptr %x)
  ret i1 %u
}

; unchanged
define i1 @shared_on_a_later_trip() {
entry:
  %x = call ptr @rt.instance(ptr @Plain)
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %u = call i1 @rt.unique(ptr %x)
  call void @take(ptr %x)
  br i1 %again, label %loop, label %done
done:
  ret i1 %u
}

; fires: needless-depend
define i64 @dependences(ptr %p, ptr %base) {
  %own = call ptr @rt.depend(ptr %base, ptr %base)
  %static = call ptr @rt.depend(ptr %own, ptr @Plain)
  call void @take(ptr %static)
  %q = call ptr @rt.depend(ptr %p, ptr %base)
  %n = load i64, ptr %q
  ret i64 %n
}

; unchanged
define i64 @dependence_across_a_call(ptr %p, ptr %base) {
  %q = call ptr @rt.depend(ptr %p, ptr %base)
  call void @take(ptr %base)
  %n = load i64, ptr %q
  ret i64 %n
}

; fires: sunk-forward
define void @forwarded(ptr %x, i1 %c) {
  call void @rt.retain(ptr %x)
  %up = call ptr @rt.convert(ptr %x)
  br i1 %c, label %use, label %done
use:
  call void @take(ptr %up)
  br label %done
done:
  ret void
}

; unchanged
define i1 @refined_before_its_release(ptr %x, i1 %c) {
  %down = call ptr @rt.refine(ptr %x, ptr @Plain, i32 0)
  call void @rt.release(ptr %x)
  br i1 %c, label %use, label %done
use:
  %null = icmp eq ptr %down, null
  ret i1 %null
done:
  ret i1 true
}
