@target = global ptr blockaddress(@address_is_taken, %landing)

define i32 @cycle() {
entry:
  br label %done
lost: ; expect: nothing reaches `%lost` and 1 more block
  %x = add i32 %x, 1
  br label %also
also:
  br i1 true, label %lost, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %x, %also ]
  ret i32 %r
}

define void @address_is_taken() {
  ret void
landing:
  ret void
}
