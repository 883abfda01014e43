; One of most things, as LLVM 19 reads them.
source_filename = "sample; not a comment"
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
module asm ".text"

%pair = type { i32, i64 }
%"a list" = type { ptr, %pair }
$shared = comdat any

@text = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@origin = global %pair { i32 1,
                         i64 2 }, comdat($shared)
@second = global ptr getelementptr inbounds (%pair, ptr @origin, i32 0, i32 1)
@other = alias %pair, ptr @origin
@place = constant ptr blockaddress(@walk, %done)

declare i32 @printf(ptr nocapture readonly, ...) #0
declare i32 @personality(...)

define { i32, i64 } @walk(ptr byval(%pair) align 8 %pair, i32 %"the count") personality ptr @personality {
entry:
  %slot = alloca %"a list", align 8 ; a comment with a " and a }
  switch i32 %"the count", label %loop [
    i32 0, label %done
    i32 1, label %done
  ]

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %field = getelementptr inbounds %"a list", ptr %slot, i64 0, i32 1, i32 0
  store volatile i32 %i, ptr %field, align 4, !note !0
  %0 = invoke i32 (ptr, ...) @printf(ptr @text, i32 %i)
          to label %again unwind label %failed

again:
  %next = add nsw i32 %i, 1
  %lanes = insertelement <2 x float> <float 1.0, float 0x3FF8000000000000>, float 2.5, i32 0
  %old = cmpxchg ptr %field, i32 0, i32 1 syncscope("agent") acquire monotonic
  %more = icmp slt i32 %next, %"the count"
  br i1 %more, label %loop, label %done, !llvm.loop !1

failed:
  %error = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %error

done:
  %result = insertvalue { i32, i64 } zeroinitializer, i32 %"the count", 0
  ret { i32, i64 } %result
}

define ptr @numbered(i32, i32 %1) {
  %3 = add i32 %0, %1
  call i32 (ptr, ...) @printf(ptr @text, i32 %3)
  br label %5

5:
  ret ptr getelementptr (i8, ptr @text, i64 1)
}

attributes #0 = { nounwind "frame-pointer"="all" memory(argmem: read, inaccessiblemem: readwrite) }

!0 = !{!"note", i32 1}
!1 = distinct !{!1}
