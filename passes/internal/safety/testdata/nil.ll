; passes: checks

@global = global i64 0
@weak = extern_weak global i64

declare void @rt.check.nil(ptr)
declare ptr @rt.new(ptr, i64)
declare ptr @rt.iface.table({ ptr, ptr })
declare void @work()
declare void @keep(ptr)

; fires: nil
define void @repeated(ptr %p) {
  call void @rt.check.nil(ptr %p)
  call void @work()
  call void @rt.check.nil(ptr %p)
  ret void
}

; fires: nil
define void @fresh() {
  %p = call ptr @rt.new(ptr null, i64 16)
  %field = getelementptr inbounds i8, ptr %p, i64 8
  call void @rt.check.nil(ptr %field)
  call void @rt.check.nil(ptr @global)
  call void @keep(ptr %p)
  ret void
}

; unchanged
define void @may_be_null(ptr %p, i64 %n) {
  call void @rt.check.nil(ptr %p)
  %q = getelementptr i8, ptr %p, i64 %n
  call void @rt.check.nil(ptr %q)
  call void @rt.check.nil(ptr @weak)
  ret void
}

; fires: nil
define void @made_if_missing(ptr %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %make, label %done
make:
  %new = call ptr @rt.new(ptr null, i64 8)
  br label %done
done:
  %q = phi ptr [ %p, %entry ], [ %new, %make ]
  call void @rt.check.nil(ptr %q)
  call void @keep(ptr %q)
  ret void
}

; fires: nil
define void @on_both_paths(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @rt.check.nil(ptr %p)
  br label %done
b:
  call void @work()
  call void @rt.check.nil(ptr %p)
  br label %done
done:
  call void @rt.check.nil(ptr %p)
  ret void
}

; unchanged
define void @on_one_path(ptr %p, i1 %c) {
  br i1 %c, label %a, label %done
a:
  call void @rt.check.nil(ptr %p)
  br label %done
done:
  call void @rt.check.nil(ptr %p)
  ret void
}

; unchanged
define void @walks_a_list(ptr %first) {
entry:
  call void @rt.check.nil(ptr %first)
  br label %head
head:
  %p = phi ptr [ %first, %entry ], [ %next, %head ]
  call void @rt.check.nil(ptr %p)
  %next = load ptr, ptr %p
  %again = icmp ne ptr %next, %first
  br i1 %again, label %head, label %done
done:
  ret void
}

; fires: nil
define void @table_read_twice({ ptr, ptr } %i) {
  %a = call ptr @rt.iface.table({ ptr, ptr } %i)
  call void @rt.check.nil(ptr %a)
  %b = call ptr @rt.iface.table({ ptr, ptr } %i)
  call void @rt.check.nil(ptr %b)
  ret void
}
