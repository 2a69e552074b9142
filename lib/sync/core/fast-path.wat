;; The instructions that a primitive needs when nobody waits. V8 runs each method of `Atomics` as a builtin that checks
;; its arguments on every call; these are the bare instructions. Each function is at most two operations, which
;; the slow paths also make on `Atomics`, where the explorer sees them.
(module
  (import "home" "memory" (memory 1 65536 shared))
  (func (export "compareAndSwap") (param $address i32) (param $expected i32) (param $replacement i32) (result i32)
    (i32.atomic.rmw.cmpxchg (local.get $address) (local.get $expected) (local.get $replacement)))
  (func (export "atomicLoad") (param $address i32) (result i32)
    (i32.atomic.load (local.get $address)))

  ;; A compare-and-swap and, if it succeeds, a load of another word; else -1. A call costs as much as either of them.
  (func (export "swapThenLoad")
    (param $address i32) (param $expected i32) (param $replacement i32) (param $other i32) (result i32)
    (if (result i32)
      (i32.eq
        (i32.atomic.rmw.cmpxchg (local.get $address) (local.get $expected) (local.get $replacement))
        (local.get $expected))
      (then (i32.atomic.load (local.get $other)))
      (else (i32.const -1))))

  ;; The same compare-and-swap on one word and, if it succeeds, on another. It gives how many succeeded.
  (func (export "swapBoth")
    (param $first i32) (param $second i32) (param $expected i32) (param $replacement i32) (result i32)
    (if
      (i32.ne
        (i32.atomic.rmw.cmpxchg (local.get $first) (local.get $expected) (local.get $replacement))
        (local.get $expected))
      (then (return (i32.const 0))))
    (i32.add
      (i32.const 1)
      (i32.eq
        (i32.atomic.rmw.cmpxchg (local.get $second) (local.get $expected) (local.get $replacement))
        (local.get $expected))))

  ;; A load, and a compare-and-swap that adds to the word. It gives 0, having changed nothing, if the word had a bit of
  ;; `refused`, if the sum is negative, or if the swap failed.
  (func (export "tryAdd") (param $address i32) (param $change i32) (param $refused i32) (result i32)
    (local $seen i32) (local $sum i32)
    (local.set $seen (i32.atomic.load (local.get $address)))
    (local.set $sum (i32.add (local.get $seen) (local.get $change)))
    (if (result i32) (i32.or (i32.and (local.get $seen) (local.get $refused)) (i32.lt_s (local.get $sum) (i32.const 0)))
      (then (i32.const 0))
      (else
        (i32.eq (i32.atomic.rmw.cmpxchg (local.get $address) (local.get $seen) (local.get $sum)) (local.get $seen))))))
