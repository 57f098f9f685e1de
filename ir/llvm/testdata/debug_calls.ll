
define i32 @f(i32 %a) !dbg !3 {
  %slot = alloca i32, align 4
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !4, metadata !DIExpression()), !dbg !5
  %b = add i32 %a, 1, !dbg !5
  tail call void @llvm.dbg.value(metadata i32 %b, metadata !4, metadata !DIExpression()), !dbg !5
  ret i32 %b, !dbg !6
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a;(!9.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILabel(scope: !3, name: "l", file: !1, line: 1)
