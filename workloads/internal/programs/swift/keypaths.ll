; Key paths into class Person { var age: Int; var home: Address }, and Address { var floor, zip: Int }.

@age = constant { i64, ptr } { i64 0, ptr null }
@zip = constant { i64, ptr } { i64 8, ptr null }
@home.zip = constant { i64, ptr } { i64 8, ptr @zip }

; func birthday(_ p: Person) -> Int { p[keyPath: \.age] &+= 1; return p[keyPath: \.home.zip] }
define i64 @birthday(ptr %p) nounwind {
  call void @rt.retain(ptr %p)
  call void @rt.retain(ptr @age)
  %address = call ptr @rt.keypath(ptr %p, ptr @age)
  %age = load i64, ptr %address
  %older = add i64 %age, 1
  store i64 %older, ptr %address
  call void @rt.release(ptr @age)
  call void @rt.release(ptr %p)
  call void @rt.retain(ptr %p)
  %readOnly = call ptr @rt.convert(ptr @home.zip)
  call void @rt.retain(ptr %readOnly)
  %far = call ptr @rt.keypath(ptr %p, ptr %readOnly)
  %zip = load i64, ptr %far
  call void @rt.release(ptr %readOnly)
  call void @rt.release(ptr %p)
  ret i64 %zip
}

; func report(_ p: Person, _ path: KeyPath<Person, Int>) -> Int { let x = p[keyPath: path]; audit(p); return x &* 3 }
define i64 @report(ptr %p, ptr %path) nounwind {
  call void @rt.retain(ptr %p)
  call void @rt.retain(ptr %path)
  %address = call ptr @rt.keypath(ptr %p, ptr %path)
  %x = load i64, ptr %address
  call void @rt.release(ptr %path)
  call void @audit(ptr %p)
  %tripled = mul i64 %x, 3
  call void @rt.release(ptr %p)
  ret i64 %tripled
}

declare void @audit(ptr) nounwind
declare ptr @rt.convert(ptr)
declare ptr @rt.keypath(ptr, ptr)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
