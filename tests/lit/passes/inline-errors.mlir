// RUN: belfry-opt %s --inline --verify-diagnostics

// expected-error@+1 {{inline procedure 'even' is recursive}}
func.func private @M.even() attributes {par.inline, par.name = "even"} {
  func.call @M.odd() : () -> ()
  return
}

func.func private @M.odd() attributes {par.inline, par.name = "odd"} {
  func.call @M.even() : () -> ()
  return
}
