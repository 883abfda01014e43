declare i32 @may_unwind() memory(none) willreturn
declare i32 @may_hang() memory(none) nounwind
declare i32 @may_write() nounwind willreturn
declare i32 @harmless() memory(read) nounwind willreturn

define void @calls(ptr %p) {
  %a = call i32 @may_unwind()
  %b = call i32 @may_hang()
  %c = call i32 @may_write()
  ; expect: `%d` is never used
  %e = load volatile i32, ptr %p
  %f = load atomic i32, ptr %p acquire, align 4
  ret void
}
