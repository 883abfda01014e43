define i32 @idle(ptr %p) {
  %q = bitcast ptr %p to ptr ; expect: a cast to its own type
  %r = getelementptr { i32, i32 }, ptr %q, i32 0, i32 0 ; expect: a step of zero bytes
  %v = load i32, ptr %r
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
