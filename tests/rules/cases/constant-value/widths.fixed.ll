define void @exact(ptr %p) {
  ; expect: always `44`
  store volatile i8 44, ptr %p
  ; expect: always `4095`
  store volatile i16 4095, ptr %p
  ; expect: always `16777216.0`
  store volatile float 0x4170000000000000, ptr %p
  ; expect: always `true`
  store volatile i1 true, ptr %p
  ret void
}

define void @undefined_or_up_to_the_target(ptr %p) {
  %a = sdiv i32 -2147483648, -1
  store volatile i32 %a, ptr %p
  %b = shl i8 1, 8
  store volatile i8 %b, ptr %p
  %c = fdiv double 0.0, 0.0
  store volatile double %c, ptr %p
  %d = fptosi double 1.0e20 to i32
  store volatile i32 %d, ptr %p
  ret void
}
