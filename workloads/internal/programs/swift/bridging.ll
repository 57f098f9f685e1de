; Storage that is kept as a bridged object with flags, and getters whose results are dropped.

@Storage = constant { ptr, ptr, ptr, i64, ptr } { ptr @Storage, ptr null, ptr null, i64 16, ptr null }

declare ptr @Document.title(ptr) nounwind willreturn memory(read, inaccessiblemem: readwrite) "rt.owned"
declare ptr @Document.validated(ptr) willreturn memory(read, inaccessiblemem: readwrite) "rt.owned"
declare i32 @personality(...)

; func count(_ s: Storage) -> Int { Bridged(s, isNative: true).native.count }
define i64 @count(ptr %storage) nounwind {
  %s = call ptr @rt.refine(ptr %storage, ptr @Storage, i32 0)
  call void @rt.retain(ptr %s)
  %bridged = call ptr @rt.bridge(ptr %s, i64 1)
  %native = call ptr @rt.unbridge(ptr %bridged)
  %count = load i64, ptr %native
  call void @rt.release(ptr %native)
  ret i64 %count
}

; func touch(_ d: Document) -> Int { _ = d.title; _ = try? d.validated(); return d.pages }
define i64 @touch(ptr %d) nounwind personality ptr @personality {
  call void @rt.retain(ptr %d)
  %title = call ptr @Document.title(ptr %d)
  call void @rt.release(ptr %title)
  call void @rt.release(ptr %d)
  %valid = invoke ptr @Document.validated(ptr %d) to label %returned unwind label %threw
returned:
  call void @rt.release(ptr %valid)
  br label %done
threw:
  %error = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %pages = load i64, ptr %d
  ret i64 %pages
}

declare ptr @rt.bridge(ptr, i64)
declare ptr @rt.refine(ptr, ptr, i32)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
declare ptr @rt.unbridge(ptr)
