; Blocks that only jump, with several edges into them or out of one switch.

define i32 @cases_share_a_block(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %small
    i32 1, label %small
    i32 2, label %end
  ]
small:
  br label %end ; expect: `%small` only jumps on
  ; expect: `%two` only jumps on
other:
  %y = mul i32 %x, 3
  br label %end
end:
  %r = phi i32 [ 10, %small ], [ 20, %entry ], [ %y, %other ]
  ret i32 %r
}

define i32 @only_one_way_can_go_round(i1 %c, i1 %d) {
entry:
  br i1 %c, label %end, label %second
second:
  br i1 %d, label %via, label %end
via:
  br label %end ; expect: `%via` only jumps on
end:
  %r = phi i32 [ 1, %via ], [ 2, %second ], [ 1, %entry ]
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @cases_share_a_block(i32 1)
  %b = call i32 @cases_share_a_block(i32 2)
  %c = call i32 @only_one_way_can_go_round(i1 false, i1 true)
  %d = call i32 @only_one_way_can_go_round(i1 false, i1 false)
  %e = call i32 @only_one_way_can_go_round(i1 true, i1 false)
  %ab = add i32 %a, %b
  %cd = shl i32 %c, %d
  %cde = mul i32 %cd, %e
  %r = add i32 %ab, %cde
  ret i32 %r
}
