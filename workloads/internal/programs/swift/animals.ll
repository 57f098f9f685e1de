; A closed hierarchy: Animal, with Dog and Cat, of which only Dog overrides speak. View is open.

%Any = type { ptr, ptr }

@final = constant [1 x ptr] [ptr null]
@Animal.members = constant [3 x ptr] [ptr @Dog, ptr @Cat, ptr null]
@Animal = constant { ptr, ptr, ptr, i64, ptr, ptr, ptr } { ptr @Animal, ptr null, ptr @Animal.members, i64 16, ptr null, ptr @Animal.speak, ptr @Animal.legs }
@Dog = constant { ptr, ptr, ptr, i64, ptr, ptr, ptr } { ptr @Dog, ptr @Animal, ptr @final, i64 24, ptr null, ptr @Dog.speak, ptr @Animal.legs }
@Cat = constant { ptr, ptr, ptr, i64, ptr, ptr, ptr } { ptr @Cat, ptr @Animal, ptr @final, i64 16, ptr null, ptr @Animal.speak, ptr @Animal.legs }
@View = constant { ptr, ptr, ptr, i64, ptr, ptr } { ptr @View, ptr null, ptr null, i64 16, ptr @View.deinit, ptr @View.draw }

declare i64 @Animal.speak(ptr) nounwind
declare i64 @Animal.legs(ptr) nounwind
declare i64 @Dog.speak(ptr) nounwind
declare void @View.draw(ptr) nounwind
declare void @View.deinit(ptr) nounwind

; func puppy(_ age: Int) -> Int { let a: Animal = Dog(age); return a is Cat ? 0 : a.speak() }
define i64 @puppy(i64 %age) nounwind {
entry:
  %dog = call ptr @rt.instance(ptr @Dog)
  store i64 %age, ptr %dog
  %a = call ptr @rt.convert(ptr %dog)
  call void @rt.retain(ptr %a)
  %isCat = call i1 @rt.isa(ptr %a, ptr @Cat, i32 0)
  call void @rt.release(ptr %a)
  br i1 %isCat, label %done, label %speak
speak:
  call void @rt.retain(ptr %a)
  %class = call ptr @rt.type(ptr %a)
  %self = call %Any @rt.iface.make(ptr %class, ptr %a)
  %method = call ptr @rt.iface.method(%Any %self, i32 4)
  %sound = call i64 %method(ptr %a)
  call void @rt.release(ptr %a)
  br label %done
done:
  %result = phi i64 [ 0, %entry ], [ %sound, %speak ]
  call void @rt.release(ptr %a)
  ret i64 %result
}

; func tricks(_ a: Animal) -> Int { if let d = a as? Dog { return d.tricks }; return a.legs() }
define i64 @tricks(ptr %animal) nounwind {
  %a = call ptr @rt.refine(ptr %animal, ptr @Animal, i32 0)
  call void @rt.retain(ptr %a)
  %isDog = call i1 @rt.isa(ptr %a, ptr @Dog, i32 0)
  br i1 %isDog, label %dog, label %other
dog:
  %d = call ptr @rt.refine(ptr %a, ptr @Dog, i32 0)
  %address = getelementptr inbounds i8, ptr %d, i64 16
  %tricks = load i64, ptr %address
  call void @rt.release(ptr %d)
  ret i64 %tricks
other:
  %class = call ptr @rt.type(ptr %a)
  %self = call %Any @rt.iface.make(ptr %class, ptr %a)
  %method = call ptr @rt.iface.method(%Any %self, i32 5)
  %legs = call i64 %method(ptr %a)
  call void @rt.release(ptr %a)
  ret i64 %legs
}

; func adopt(_ a: Animal) { if a is Dog { enrol(type(of: a), purrs: a is Cat) } }
define void @adopt(ptr %a) nounwind {
  %isDog = call i1 @rt.isa(ptr %a, ptr @Dog, i32 0)
  br i1 %isDog, label %enrol, label %done
enrol:
  call void @rt.retain(ptr %a)
  %class = call ptr @rt.type(ptr %a)
  %isCat = call i1 @rt.isa(ptr %a, ptr @Cat, i32 0)
  call void @rt.release(ptr %a)
  call void @enrol(ptr %class, i1 %isCat)
  br label %done
done:
  ret void
}

; func sibling(_ c: Cat) -> Cat { type(of: c).init() }
define ptr @sibling(ptr %cat) nounwind {
  %c = call ptr @rt.refine(ptr %cat, ptr @Cat, i32 0)
  call void @rt.retain(ptr %c)
  %class = call ptr @rt.type(ptr %c)
  call void @rt.release(ptr %c)
  %new = call ptr @rt.instance(ptr %class)
  ret ptr %new
}

; func show(_ v: View) { let overlay = View(); v.draw(); _ = overlay }
define void @show(ptr %view) nounwind {
  %v = call ptr @rt.refine(ptr %view, ptr @View, i32 0)
  %overlay = call ptr @rt.instance(ptr @View)
  call void @rt.retain(ptr %v)
  %class = call ptr @rt.type(ptr %v)
  %self = call %Any @rt.iface.make(ptr %class, ptr %v)
  %method = call ptr @rt.iface.method(%Any %self, i32 4)
  call void %method(ptr %v)
  call void @rt.release(ptr %v)
  call void @rt.retain(ptr %overlay)
  call void @rt.release(ptr %overlay)
  call void @rt.release(ptr %overlay)
  ret void
}

declare void @enrol(ptr, i1) nounwind
declare ptr @rt.convert(ptr)
declare %Any @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.method(%Any, i32)
declare ptr @rt.instance(ptr)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare void @rt.release(ptr)
declare void @rt.retain(ptr)
declare ptr @rt.type(ptr)
