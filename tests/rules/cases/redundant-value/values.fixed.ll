declare i32 @pure(i32) memory(none)
declare i32 @unknown(i32)

define i32 @flags_are_intersected(i32 %a, i32 %b) {
  %x = add nuw i32 %a, %b
  ; expect: same value as `%x` on line 5
  %r = mul i32 %x, %x
  ret i32 %r
}

define i1 @mirrored(i32 %a, i32 %b) {
  %x = icmp slt i32 %a, %b
  ; expect: same value as `%x`
  %z = icmp slt i32 %b, %a
  %r = select i1 %x, i1 %x, i1 %z
  ret i1 %r
}

define i32 @calls(i32 %a) {
  %x = call i32 @pure(i32 %a)
  ; expect: same value as `%x`
  %u = call i32 @unknown(i32 %x)
  %v = call i32 @unknown(i32 %x)
  %r = sub i32 %u, %v
  ret i32 %r
}

define i32 @siblings(i1 %c, i32 %a) {
  br i1 %c, label %left, label %right
left:
  %x = mul i32 %a, %a
  ret i32 %x
right:
  %y = mul i32 %a, %a
  ret i32 %y
}

define i32 @each_freeze_picks_its_own(i32 %a) {
  %x = freeze i32 %a
  %y = freeze i32 %a
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @phis_of_different_blocks(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %first
a:
  br label %first
first:
  %x = phi i32 [ 1, %entry ], [ 2, %a ]
  br i1 %d, label %b, label %second
b:
  br label %second
second:
  %y = phi i32 [ 1, %first ], [ 2, %b ]
  %r = sub i32 %x, %y
  ret i32 %r
}
