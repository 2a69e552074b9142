;; Waiting without sleeping. A thread seldom waits often enough for V8 to compile its JavaScript for that, and the
;; interpreter would stretch each pause many times over. WebAssembly is compiled before it first runs.
(module
  (import "home" "memory" (memory 1 65536 shared))
  ;; Carries each pause's result to the next, so that the compiler cannot drop the loop.
  (global $noise (mut i32) (i32.const 1))

  ;; Keeps off shared memory for `$steps` steps of about a nanosecond. WebAssembly has no instruction for a pause.
  (func $pause (export "pause") (param $steps i32)
    (local $noise i32)
    (local.set $noise (global.get $noise))
    (loop $step
      (local.set $noise (i32.xor (i32.mul (local.get $noise) (local.get $noise)) (local.get $steps)))
      (br_if $step (i32.gt_s (local.tee $steps (i32.sub (local.get $steps) (i32.const 1))) (i32.const 0))))
    (global.set $noise (local.get $noise)))

  ;; Repeats the fast path, a swap of 0 for `$thread`, and gives 1 once it succeeds. It pauses before each of its
  ;; `$looks`, for `$steps` the first time and `$laterSteps` from then on, and writes only when it has read 0.
  (func (export "spinToSwap")
    (param $address i32) (param $thread i32) (param $looks i32) (param $steps i32) (param $laterSteps i32) (result i32)
    (loop $look
      (call $pause (local.get $steps))
      (if (i32.eqz (i32.atomic.load (local.get $address)))
        (then
          (if (i32.eqz (i32.atomic.rmw.cmpxchg (local.get $address) (i32.const 0) (local.get $thread)))
            (then (return (i32.const 1))))))
      (local.set $steps (local.get $laterSteps))
      (br_if $look (i32.gt_s (local.tee $looks (i32.sub (local.get $looks) (i32.const 1))) (i32.const 0))))
    (i32.const 0)))
