define i32 @idle(ptr %p) {
  ; expect: a cast to its own type
  ; expect: a step of zero bytes
  %v = load i32, ptr %p
  ret i32 %v
}

define <2 x ptr> @a_splat_is_no_copy(ptr %p) {
  %q = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  ret <2 x ptr> %q
}

define float @another_type(i32 %x) {
  %f = bitcast i32 %x to float
  ret float %f
}
