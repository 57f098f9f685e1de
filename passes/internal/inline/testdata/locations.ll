; passes: inline

; unchanged
define i32 @leaf(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !9, !DIExpression(), !6)
  %y = add i32 %x, 1, !dbg !6
  ret i32 %y, !dbg !6
}

; fires: cheap
define i32 @middle(i32 %x) !dbg !4 {
  %y = call i32 @leaf(i32 %x), !dbg !7
  ret i32 %y, !dbg !7
}

; fires: cheap
define i32 @top(i32 %x) !dbg !5 {
  %y = call i32 @middle(i32 %x), !dbg !8
  ret i32 %y, !dbg !8
}

; fires: cheap
define i32 @without_debug_information(i32 %x) {
  %y = call i32 @middle(i32 %x)
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "leaf", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "middle", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "top", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !4)
!8 = !DILocation(line: 3, scope: !5)
!9 = !DILocalVariable(name: "x", arg: 1, scope: !3)
