target datalayout = "e-i64:64-n8:16:32:64"

@runtime$Int = external constant i8
@runtime$Bool = external constant i8
@runtime$Float = external constant i8
@runtime$String = external constant i8
@runtime$Tuple = external constant i8
@runtime$List = external constant i8
@runtime$Record = external constant i8
@runtime$Type = external constant i8
@runtime$Code = external constant i8
@runtime$None = external constant i8
@runtime$True = external constant i8
@runtime$False = external constant i8

@global = global ptr null
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@one = private constant { ptr, double } { ptr @runtime$Float, double 1.0 }
@two = private constant { ptr, i64 } { ptr @runtime$Int, i64 2 }
@x = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"x" }
@y = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"y" }

%shape = type { ptr, ptr, i64, i64, ptr }
@empty = private constant %shape { ptr null, ptr null, i64 0, i64 2, ptr @after.empty }
@hasX = private constant %shape { ptr @empty, ptr &x, i64 1, i64 2, ptr @after.x }
@hasXY = private constant %shape { ptr @hasX, ptr &y, i64 2, i64 2, ptr null }
@after.empty = private constant [2 x ptr] [ptr @hasX, ptr null]
@after.x = private constant [2 x ptr] [ptr @hasXY, ptr null]

%class = type { ptr, ptr, ptr, i64, ptr, ptr }
@none = constant [1 x ptr] zeroinitializer
@Open = constant %class { ptr @Open, ptr null, ptr null, i64 16, ptr null, ptr @first }
@Closed = constant %class { ptr @Closed, ptr null, ptr @Closed.members, i64 16, ptr null, ptr @first }
@Closed.members = constant [3 x ptr] [ptr @Inherits, ptr @Overrides, ptr null]
@Inherits = constant %class { ptr @Inherits, ptr @Closed, ptr @none, i64 16, ptr null, ptr @first }
@Overrides = constant %class { ptr @Overrides, ptr @Closed, ptr @none, i64 24, ptr null, ptr @second }

@firstTable = constant [2 x ptr] [ptr @Open, ptr @first]
@secondTable = constant [2 x ptr] [ptr @Closed, ptr @second]
@OpenProtocol = constant [3 x ptr] [ptr @OpenProtocol, ptr null, ptr null]
@Sole = constant [3 x ptr] [ptr @Sole, ptr null, ptr @Sole.members]
@Sole.members = constant [2 x ptr] [ptr @firstTable, ptr null]
@Pair = constant [3 x ptr] [ptr @Pair, ptr null, ptr @Pair.members]
@Pair.members = constant [3 x ptr] [ptr @firstTable, ptr @secondTable, ptr null]

declare void @first(ptr)
declare void @second(ptr)
declare void @unknown()
declare void @take(ptr)
declare void @borrow(ptr captures(none))
declare i64 @hash(ptr) nounwind willreturn memory(argmem: read)
declare i64 @to(i64) nounwind willreturn memory(none)
declare i64 @from(i64) nounwind willreturn memory(none) "rt.inverse"="to"
declare i64 @other(i64) nounwind willreturn memory(none)

declare void @rt.check(i1, i32)
declare void @rt.check.bounds(i64, i64)
declare void @rt.unchecked()
declare ptr @rt.new(ptr, i64)
declare ptr @rt.temp.new(ptr, i64)
declare ptr @rt.instance(ptr)
declare ptr @rt.box.i64(ptr, i64)
declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.temp.box.f64(ptr, double)
declare i64 @rt.unbox.i64(ptr)
declare double @rt.unbox.f64(ptr)
declare ptr @rt.tuple.2(ptr, ptr)
declare ptr @rt.item(ptr, i64)
declare ptr @rt.concat(ptr, ptr)
declare ptr @rt.append(ptr, ptr)
declare ptr @rt.type(ptr)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.refine(ptr, ptr, i32)
declare { ptr, ptr } @rt.refine.iface({ ptr, ptr }, ptr, i32)
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.method({ ptr, ptr }, i32)
declare ptr @rt.convert(ptr)
declare ptr @rt.bridge(ptr, i64)
declare ptr @rt.unbridge(ptr)
declare ptr @rt.keypath(ptr, ptr)
declare ptr @rt.guard(ptr, i1, i32)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare ptr @rt.guard.shape(ptr, ptr)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.mul(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare void @rt.deopt()
declare i32 @rt.truncate.i32(i32)
declare void @rt.transition(ptr, ptr)
declare i1 @rt.failed(i64)
declare void @rt.inline.enter(ptr)
declare void @rt.inline.leave()
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.quotient(ptr, ptr)
declare ptr @rt.dynamic.less(ptr, ptr)
declare i1 @rt.dynamic.less.i1(ptr, ptr)
declare i1 @rt.dynamic.truth(ptr)
declare ptr @rt.dynamic.is(ptr, ptr)
declare ptr @rt.dynamic.item(ptr, ptr)
declare ptr @rt.dynamic.setitem(ptr, ptr, ptr)
declare ptr @rt.dynamic.record(ptr)
declare ptr @rt.dynamic.get(ptr, ptr)
declare ptr @rt.dynamic.set(ptr, ptr, ptr)
declare ptr @rt.dynamic.fill(ptr, ptr)
declare ptr @rt.dynamic.cached(ptr, ptr)
declare ptr @rt.dynamic.call.2(ptr, ptr)

%optional = type { i32, {}, i64, ptr }
@Resource = constant %class { ptr @Resource, ptr null, ptr null, i64 16, ptr @second, ptr @first }
declare void @quiet() nounwind
declare void @number(i64)
declare ptr @getter(ptr) nounwind willreturn memory(read, inaccessiblemem: readwrite) "rt.owned"
declare %optional @rt.enum.make.i64(i32, i64)
declare i32 @rt.enum.case(%optional)
declare i64 @rt.enum.payload.i64(%optional, i32)
declare void @rt.retain(ptr)
declare void @rt.release(ptr)
declare i1 @rt.unique(ptr)
declare ptr @rt.depend(ptr, ptr)
declare ptr @rt.closure.make.bound(ptr, ptr, ptr)
declare ptr @runtime$makeDelegate(ptr, ptr)
declare ptr @runtime$makeStaticDelegate(ptr)
declare ptr @runtime$makeVirtualDelegate(ptr, i32)
declare void @runtime$invoke(ptr)
declare void @runtime$invoke.i64(ptr, i64)
declare void @runtime$callBound()
