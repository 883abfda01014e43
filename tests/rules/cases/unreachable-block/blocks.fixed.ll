@target = global ptr blockaddress(@address_is_taken, %landing)

define i32 @cycle() {
entry:
  br label %done
; expect: nothing reaches `%lost` and 1 more block
done:
  %r = phi i32 [ 0, %entry ]
  ret i32 %r
}

define void @address_is_taken() {
  ret void
landing:
  ret void
}
