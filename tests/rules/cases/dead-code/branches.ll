declare void @use(i32)

define i32 @nested(i32 %a, ptr %p) {
entry:
  %outer = icmp ne ptr %p, null
  br i1 %outer, label %look, label %done ; expect: nothing depends on which way this goes; 4 more
look:
  %v = load i32, ptr %p
  %inner = icmp eq i32 %v, 0
  br i1 %inner, label %done, label %done
done:
  ret i32 %a
}

define i32 @one_after_another(i32 %a, i1 %c) {
entry:
  br i1 %c, label %set, label %join ; expect: nothing depends on which way this goes
set:
  br label %join
join:
  %flag = phi i1 [ true, %set ], [ false, %entry ]
  br i1 %flag, label %done, label %done
done:
  ret i32 %a
}

define i32 @every_way_gives_the_same(i32 %a, i1 %c) {
entry:
  switch i32 %a, label %done [ i32 1, label %one ] ; expect: nothing depends on which way this goes
one:
  br i1 %c, label %done, label %done
done:
  %r = phi i32 [ 7, %entry ], [ 7, %one ], [ 7, %one ]
  ret i32 %r
}

define i32 @the_ways_give_different_values(i1 %c, i1 %d) {
entry:
  br i1 %c, label %one, label %done
one:
  br i1 %d, label %done, label %done
done:
  %r = phi i32 [ 7, %entry ], [ 8, %one ], [ 8, %one ]
  ret i32 %r
}

define void @one_way_has_an_effect(i1 %c, i1 %d) {
entry:
  br i1 %c, label %one, label %done
one:
  call void @use(i32 1)
  br i1 %d, label %done, label %done
done:
  ret void
}

define void @one_way_may_never_end(i1 %c, i1 %d) {
entry:
  br i1 %c, label %spin, label %last
spin:
  br i1 %d, label %spin, label %last
last:
  br i1 %d, label %done, label %done
done:
  ret void
}

define i32 @decides_the_next_turn(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i, %skip ], [ %i, %skip ], [ %next, %step ]
  call void @use(i32 %i)
  br i1 %c, label %skip, label %step
skip:
  br i1 %d, label %loop, label %loop
step:
  %next = add i32 %i, 1
  br label %loop
}

define void @a_lone_one_is_a_peephole(i32 %a) {
entry:
  br label %test
test:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %done, label %done
done:
  ret void
}

define void @one_way_tells_a_debugger(i1 %c, i1 %d) !dbg !3 {
entry:
  br i1 %c, label %one, label %done
one:
    #dbg_value(i32 1, !4, !DIExpression(), !5)
  br i1 %d, label %done, label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
