define { i32, i32 } @rebuilt({ i32, i32 } %pair) {
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, 1
  %half = insertvalue { i32, i32 } poison, i32 %a, 0
  %whole = insertvalue { i32, i32 } %half, i32 %b, 1 ; expect: always `%pair`
  ret { i32, i32 } %whole
}

define { i32, i32 } @swapped({ i32, i32 } %pair) {
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, 1
  %half = insertvalue { i32, i32 } poison, i32 %b, 0
  %whole = insertvalue { i32, i32 } %half, i32 %a, 1
  ret { i32, i32 } %whole
}

define i32 @members(i32 %x) {
  %set = insertvalue { i32, [2 x i32] } { i32 1, [2 x i32] [i32 2, i32 3] }, i32 %x, 1, 0
  %new = extractvalue { i32, [2 x i32] } %set, 1, 0 ; expect: always `%x`
  %old = extractvalue { i32, [2 x i32] } %set, 1, 1 ; expect: always `3`
  %part = extractvalue { i32, [2 x i32] } %set, 1
  %first = extractvalue [2 x i32] %part, 0
  %sum = add i32 %new, %old
  %all = add i32 %sum, %first
  ret i32 %all
}
