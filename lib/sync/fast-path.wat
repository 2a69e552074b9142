;; The one instruction that an uncontended lock or unlock needs. V8 runs `Atomics.compareExchange` as a builtin that
;; checks its arguments on every call; this is the bare instruction.
(module
  (import "home" "memory" (memory 1 65536 shared))
  (func (export "compareAndSwap") (param $address i32) (param $expected i32) (param $replacement i32) (result i32)
    (i32.atomic.rmw.cmpxchg (local.get $address) (local.get $expected) (local.get $replacement))))
