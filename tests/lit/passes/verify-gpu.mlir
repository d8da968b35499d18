// RUN: belfry-opt --verify-gpu %s --split-input-file --verify-diagnostics

par.loop @on_the_host rank 1 body @body
// expected-error@+1 {{'par.loop' has no kernel}}
par.loop @k rank 1 body @body {eligible}

// -----

// expected-error@+1 {{'par.loop' has no emulated kernel}}
par.loop @k rank 1 body @body {eligible}
gpu.module @kernels { gpu.func @k() kernel { gpu.return } }

// -----

module attributes {par.backends = ["nvidia"]} {
  par.loop @k rank 1 body @body {eligible}
  gpu.module @kernels {
    gpu.func @k() kernel {
      // expected-error@+1 {{'par.iteration' is left in a kernel}}
      par.iteration { par.yield }
      gpu.return
    }
  }
}

// -----

func.func private @body(%p: i64) { return }
par.loop @l rank 1 body @body
func.func @twice(%n: i64) {
  par.launch @l(%n)
  // expected-error@+1 {{'par.launch' runs a loop that another launch runs}}
  par.launch @l(%n)
  return
}
