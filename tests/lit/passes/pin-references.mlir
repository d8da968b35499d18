// RUN: belfry-opt --pin-references --no-locations %s | FileCheck %s

!list = !par.array<1 x i64>

func.func private @at(!list) -> !par.ref<i64>

func.func private @copies(%e: !par.ref<i64>, %A: !list, %B: !list) {
  par.copy %A, %B : !list, !list
  return
}

// CHECK-LABEL: @late(
// CHECK:         %[[E:.+]] = call @at
// CHECK-NEXT:    par.load %[[E]]
// CHECK-NEXT:    par.copy
// CHECK:         call @belfry_pin
// CHECK-NEXT:    par.store %{{.+}}, %[[E]]
// CHECK-NEXT:    call @belfry_unpin
func.func @late(%A: !list, %B: !list) {
  %e = func.call @at(%A) : (!list) -> !par.ref<i64>
  %x = par.load %e : !par.ref<i64>
  par.copy %A, %B : !list, !list
  par.store %x, %e : !par.ref<i64>
  return
}

// CHECK-LABEL: @passed(
// CHECK:         call @belfry_pin
// CHECK-NEXT:    call @copies
// CHECK-NEXT:    call @belfry_unpin
func.func @passed(%A: !list, %B: !list) {
  %e = func.call @at(%A) : (!list) -> !par.ref<i64>
  func.call @copies(%e, %A, %B) : (!par.ref<i64>, !list, !list) -> ()
  return
}

// CHECK-LABEL: @prompt(
// CHECK-NOT:     call @belfry_pin
func.func @prompt(%x: i64, %A: !list, %B: !list) {
  %e = func.call @at(%A) : (!list) -> !par.ref<i64>
  par.store %x, %e : !par.ref<i64>
  par.copy %A, %B : !list, !list
  return
}
