
define i32 @f(i32 %a) !dbg !3 {
  %slot = alloca i32, align 4
    #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
    #dbg_value(i32 %c, !4, !DIExpression(), !5)
  %b = add i32 %a, 1, !dbg !5
    #dbg_value(!DIArgList(i32 %a, i32 %b), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
    #dbg_label(!7, !5)
  %c = add i32 %b, 1, !dbg !6
    #dbg_value(i32 0, !4, !DIExpression(), !6)
  ret i32 %c, !dbg !6
}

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
