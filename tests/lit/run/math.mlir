// Every function of `math`, in both precisions, on the host and in kernels. The expected sum is
// from Python's math module.
// RUN: belfry-opt %s --through=llvm --emit=executable -o %t && env CHPL_GPU=cpu %t
// RUN: sed 's/^!real = f64/!real = f32/' %s | belfry-opt --through=llvm --emit=executable -o %t && env CHPL_GPU=cpu %t

!real = f64

func.func private @check_all(%x: !real, %y: !real) {
  %s0 = arith.remf %x, %y : !real
  %t1 = math.absf %x : !real
  %s1 = arith.addf %s0, %t1 : !real
  %t2 = math.acos %x : !real
  %s2 = arith.addf %s1, %t2 : !real
  %t3 = math.acosh %y : !real
  %s3 = arith.addf %s2, %t3 : !real
  %t4 = math.asin %x : !real
  %s4 = arith.addf %s3, %t4 : !real
  %t5 = math.asinh %x : !real
  %s5 = arith.addf %s4, %t5 : !real
  %t6 = math.atan %x : !real
  %s6 = arith.addf %s5, %t6 : !real
  %t7 = math.atanh %x : !real
  %s7 = arith.addf %s6, %t7 : !real
  %t8 = math.cbrt %x : !real
  %s8 = arith.addf %s7, %t8 : !real
  %t9 = math.ceil %x : !real
  %s9 = arith.addf %s8, %t9 : !real
  %t10 = math.cos %x : !real
  %s10 = arith.addf %s9, %t10 : !real
  %t11 = math.cosh %x : !real
  %s11 = arith.addf %s10, %t11 : !real
  %t12 = math.erf %x : !real
  %s12 = arith.addf %s11, %t12 : !real
  %t13 = math.erfc %x : !real
  %s13 = arith.addf %s12, %t13 : !real
  %t14 = math.exp %x : !real
  %s14 = arith.addf %s13, %t14 : !real
  %t15 = math.exp2 %x : !real
  %s15 = arith.addf %s14, %t15 : !real
  %t16 = math.expm1 %x : !real
  %s16 = arith.addf %s15, %t16 : !real
  %t17 = math.floor %x : !real
  %s17 = arith.addf %s16, %t17 : !real
  %t18 = math.log %x : !real
  %s18 = arith.addf %s17, %t18 : !real
  %t19 = math.log10 %x : !real
  %s19 = arith.addf %s18, %t19 : !real
  %t20 = math.log1p %x : !real
  %s20 = arith.addf %s19, %t20 : !real
  %t21 = math.log2 %x : !real
  %s21 = arith.addf %s20, %t21 : !real
  %t22 = math.round %x : !real
  %s22 = arith.addf %s21, %t22 : !real
  %t23 = math.roundeven %x : !real
  %s23 = arith.addf %s22, %t23 : !real
  %t24 = math.rsqrt %x : !real
  %s24 = arith.addf %s23, %t24 : !real
  %t25 = math.sin %x : !real
  %s25 = arith.addf %s24, %t25 : !real
  %t26 = math.sinh %x : !real
  %s26 = arith.addf %s25, %t26 : !real
  %t27 = math.sqrt %x : !real
  %s27 = arith.addf %s26, %t27 : !real
  %t28 = math.tan %x : !real
  %s28 = arith.addf %s27, %t28 : !real
  %t29 = math.tanh %x : !real
  %s29 = arith.addf %s28, %t29 : !real
  %t30 = math.trunc %x : !real
  %s30 = arith.addf %s29, %t30 : !real
  %t31 = math.atan2 %x, %y : !real
  %s31 = arith.addf %s30, %t31 : !real
  %t32 = math.powf %x, %y : !real
  %s32 = arith.addf %s31, %t32 : !real
  %t33 = math.copysign %x, %y : !real
  %s33 = arith.addf %s32, %t33 : !real
  %t34 = math.fma %x, %x, %y : !real
  %s34 = arith.addf %s33, %t34 : !real
  %t35 = arith.minimumf %x, %y : !real
  %s35 = arith.addf %s34, %t35 : !real
  %t36 = arith.maxnumf %x, %y : !real
  %s36 = arith.addf %s35, %t36 : !real
  %expected = arith.constant 22.0048034 : !real
  %tolerance = arith.constant 1.0e-4 : !real
  %difference = arith.subf %s36, %expected : !real
  %error = math.absf %difference : !real
  %close = arith.cmpf olt, %error, %tolerance : !real
  par.check %close, "the sum is wrong"
  %finite = math.isfinite %x : !real
  %nan = math.isnan %x : !real
  %infinite = math.isinf %x : !real
  %special = arith.ori %nan, %infinite : i1
  %classified = arith.cmpi ugt, %finite, %special : i1
  par.check %classified, "a test is wrong"
  // -0.5 / (0.5 - 1.5) * 80 is 40, or 101000 in binary.
  %minus = arith.negf %x : !real
  %gap = arith.subf %x, %y : !real
  %half = arith.divf %minus, %gap : !real
  %eighty = arith.constant 80.0 : !real
  %scaled = arith.mulf %half, %eighty : !real
  %forty = arith.fptosi %scaled : !real to i64
  %b0 = math.absi %forty : i64
  %b1 = math.ctpop %forty : i64
  %b2 = math.ctlz %forty : i64
  %b3 = math.cttz %forty : i64
  %b01 = arith.addi %b0, %b1 : i64
  %b23 = arith.addi %b2, %b3 : i64
  %bits = arith.addi %b01, %b23 : i64
  %c103 = arith.constant 103 : i64
  %counted = arith.cmpi eq, %bits, %c103 : i64
  par.check %counted, "40 + 2 + 58 + 3 is not {}" (%bits)
  return
}

func.func private @in_a_loop(%x: !real, %y: !real) {
  %c1 = arith.constant 1 : i64
  par.forall (%c1) {
  ^body(%p: i64):
    func.call @check_all(%x, %y) : (!real, !real) -> ()
    par.yield
  }
  return
}

func.func @chpl_program() {
  %c0 = arith.constant 0 : i64
  %x = arith.constant 0.5 : !real
  %y = arith.constant 1.5 : !real
  func.call @in_a_loop(%x, %y) : (!real, !real) -> ()
  par.on %c0, %c0 {
    func.call @in_a_loop(%x, %y) : (!real, !real) -> ()
    par.yield
  }
  return
}
