%pair = type { i32, [2 x i64] }
@targets = constant [2 x ptr] [ptr blockaddress(@jumps, %2), ptr blockaddress(@jumps, %"named one")]

define i32 @arithmetic(i32 %a, i32 %"b c", double %x, <4 x i32> %v, ptr %p, %pair %s) {
entry:
  %0 = add nuw nsw i32 %a, %"b c"
  %1 = sdiv exact i32 %0, -3
  %2 = or disjoint i32 %1, 1
  %3 = zext nneg i32 %2 to i64
  %4 = trunc nuw i64 %3 to i17
  %5 = icmp samesign ult i17 %4, 5
  %6 = fadd fast double %x, 1.000000e+00
  %7 = fneg nnan nsz double %6
  %8 = fcmp reassoc uno double %7, %x
  %9 = select nnan i1 %8, double %7, double 0x7FF8000000000000
  %10 = freeze double %9
  %11 = fptrunc double %10 to half
  %12 = extractelement <4 x i32> %v, i64 0
  %13 = insertelement <4 x i32> poison, i32 %12, i32 1
  %14 = shufflevector <4 x i32> %13, <4 x i32> %v, <2 x i32> <i32 1, i32 poison>
  %15 = icmp eq <2 x i32> %14, zeroinitializer
  %16 = getelementptr nusw nuw %pair, ptr %p, i64 %3, i32 1, i64 1
  %17 = getelementptr inbounds i32, ptr %16, <2 x i32> %14
  %18 = extractvalue %pair %s, 1, 0, !note !0
  %19 = insertvalue %pair %s, i64 %18, 1, 1
  %20 = ptrtoaddr ptr %p to i64
  %21 = bitcast <2 x i1> %15 to i2
  ret i32 %2
}

define void @memory(ptr %p, i32 %n, ...) {
  %1 = alloca %pair, align 8
  %2 = alloca i8, i32 %n, align 16, addrspace(5)
  %3 = alloca swifterror ptr, align 8
  call void @llvm.lifetime.start.p0(ptr %1)
  %4 = load volatile i32, ptr %p, align 4, !note !0, !other !0
  %5 = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic i32 %4, ptr %p release, align 4
  fence seq_cst
  %6 = cmpxchg weak volatile ptr %p, i32 %4, i32 %5 acq_rel monotonic, align 4
  %7 = atomicrmw volatile umax ptr %p, i32 1 monotonic, align 4
  %8 = va_arg ptr %p, i64
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %9 = notail call fastcc noundef i32 %p(ptr noalias sret(%pair) align 8 %1) #0 [ "deopt"(i32 %n, ptr null), "empty"() ]
  %10 = tail call i32 asm sideeffect inteldialect "nop\0A", "=r,r,~{memory}"(i32 %9)
  musttail call void (ptr, i32, ...) @memory(ptr %p, i32 %n, ...)
  ret void
}

define i32 @phis(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 1, label %join
    i32 -2, label %join
  ]

join:
  %a = phi i32 [ %late, %other ], [ 1, %entry ], [ %b, %join ], [ 1, %entry ]
  %b = phi i32 [ 2, %entry ], [ 2, %entry ], [ %a, %join ], [ 3, %other ]
  %again = icmp eq i32 %a, %b
  br i1 %again, label %join, label %exit, !prof !4

other:
  %late = mul i32 %x, %x
  br label %join

exit:
  ret i32 %a

nowhere:
  %self = add i32 %self, 1
  unreachable
}

define void @jumps(ptr %0) {
  indirectbr ptr %0, [label %2, label %"named one"]

2:
  store ptr blockaddress(@jumps, %2), ptr %0, align 8
  callbr void asm "", "!i"()
          to label %3 [label %"named one"]

3:
  ret void

"named one":
  ret void
}

define i32 @landing() personality ptr @personality {
  %1 = invoke i32 (...) @personality(i32 1)
          to label %2 unwind label %3

2:
  ret i32 %1

3:
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %4
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @funclets()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean

handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @funclets() [ "funclet"(token %catch) ]
  catchret from %catch to label %done

clean:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:
  ret void
}

declare i32 @personality(...)

declare void @llvm.lifetime.start.p0(ptr)

declare void @llvm.experimental.noalias.scope.decl(metadata)

attributes #0 = { cold }

!0 = !{}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
!4 = !{!"branch_weights", i32 1, i32 9}
