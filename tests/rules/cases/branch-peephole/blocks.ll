@target = global ptr blockaddress(@address_is_taken, %hop)

define i32 @merge(i32 %x) {
  br label %next ; expect: the two blocks can be one
next:
  ret i32 %x
}

define i32 @one_target(i1 %c) {
  br i1 %c, label %done, label %done ; expect: every way leads to `%done`
done:
  ret i32 0
}

define i32 @the_phi_tells_the_edges_apart(i1 %c) {
entry:
  br i1 %c, label %hop, label %done
hop:
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ 2, %hop ]
  ret i32 %r
}

define void @address_is_taken() {
  br label %hop
hop:
  ret void
}
