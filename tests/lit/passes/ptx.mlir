// What the kernels' PTX must look like: the floating-point modes, memory accesses and versions.
// DEFINE: %{target} = par.fast
// DEFINE: %{ptx} = sed 's/TARGET/%{target}/' %S/Inputs/arithmetic.mlir | belfry-opt --through=nvvm --emit=ptx
// RUN: %{ptx} | FileCheck %s --check-prefixes=DEFAULT,WIDE --implicit-check-not=.local --implicit-check-not=approx
// REDEFINE: %{target} = par.float_mode = "default"
// RUN: %{ptx} | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=.local --implicit-check-not=approx
// REDEFINE: %{target} = par.fast, par.float_mode = "ieee"
// RUN: %{ptx} | FileCheck %s --check-prefix=IEEE --implicit-check-not=fma --implicit-check-not=approx
// REDEFINE: %{target} = par.fast, par.float_mode = "fast"
// RUN: %{ptx} | FileCheck %s --check-prefix=LAX
// REDEFINE: %{target} = par.gpu_architectures = ["sm_120", "sm_90a"]
// RUN: %{ptx} | FileCheck %s --check-prefix=LOWEST
// REDEFINE: %{target} = par.gpu_architectures = ["sm_52"]
// RUN: %{ptx} | FileCheck %s --check-prefix=SHUFFLES

// DEFAULT-LABEL: .entry chpl_gpu_kernel_map_line_1_(
// WIDE: ld.global.{{v4.b32|v2.b64}}
// WIDE-NOT: ld.global
// DEFAULT: fma.rn.f32
// DEFAULT: sqrt.rn.f32
// DEFAULT: div.rn.f32
// DEFAULT: st.global

// `.rn` is what stops ptxas from fusing these two.
// IEEE: mul.rn.f32
// IEEE: add.rn.f32
// IEEE: sqrt.rn.f32
// IEEE: div.rn.f32

// LAX: fma.rn.f32
// LAX: sqrt.approx.f32
// LAX: div.approx.f32

// LOWEST: .version 7.8
// LOWEST-NEXT: .target sm_90{{$}}

// SHUFFLES: .version 6.2
// SHUFFLES-NEXT: .target sm_52
// SHUFFLES: shfl.sync.bfly
