//! What a module is being compiled for. It travels in the module's attributes.

use crate::ir::Key;
use crate::{Module, Optimization};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Whether kernels are built for NVIDIA GPUs.
    pub nvidia: bool,
    /// Whether kernels are built for the emulated GPU.
    pub emulated: bool,
    /// Such as `sm_80`.
    pub gpu_architectures: Vec<String>,
    /// One more that the embedded PTX must suit, though it gets no cubin.
    pub ptx_architecture: Option<String>,
    /// The most registers that a thread of a kernel may use.
    pub gpu_max_registers: Option<usize>,
    /// The threads of a block, in a loop whose geometry is fixed and that names no size itself.
    pub gpu_block_size: usize,
    /// One of LLVM's names, or `native`.
    pub cpu: String,
    /// Whether `--fast` was given.
    pub fast: bool,
    pub float_mode: FloatMode,
    /// Whether `-g` was given.
    pub debug: bool,
    /// Whether a loop that reaches a recursive function may become a kernel.
    pub gpu_recursion: bool,
    pub disabled: Vec<Optimization>,
}

named_enum! {
    FloatMode {
        /// Multiplies and adds may fuse; division and square root are correctly rounded.
        Default = "default",
        /// Every operation is rounded by itself.
        Ieee = "ieee",
        /// Operations may be reordered and approximated.
        Fast = "fast",
    }
}

named_enum! {
    Backend {
        Nvidia = "nvidia",
        Emulated = "emulated",
    }
}

const BACKENDS: Key<Option<Vec<Backend>>> = Key::new("par.backends");
const GPU_ARCHITECTURES: Key<Option<Vec<&str>>> = Key::new("par.gpu_architectures");
const PTX_ARCHITECTURE: Key<Option<&str>> = Key::new("par.ptx_architecture");
const GPU_MAX_REGISTERS: Key<Option<usize>> = Key::new("par.gpu_max_registers");
const GPU_BLOCK_SIZE: Key<Option<usize>> = Key::new("par.gpu_block_size");
const CPU: Key<Option<&str>> = Key::new("par.cpu");
const FAST: Key<bool> = Key::new("par.fast");
const FLOAT_MODE: Key<Option<FloatMode>> = Key::new("par.float_mode");
const DEBUG: Key<bool> = Key::new("par.debug");
const GPU_RECURSION: Key<bool> = Key::new("par.gpu_recursion");
const DISABLED: Key<Option<Vec<Optimization>>> = Key::new("par.disabled");

impl Default for Target {
    fn default() -> Self {
        Self {
            nvidia: true,
            emulated: true,
            gpu_architectures: vec!["sm_80".into(), "sm_90".into()],
            ptx_architecture: None,
            gpu_max_registers: None,
            gpu_block_size: 512,
            cpu: if cfg!(target_arch = "x86_64") { "x86-64-v3" } else { "generic" }.into(),
            fast: false,
            float_mode: FloatMode::Default,
            debug: false,
            gpu_recursion: false,
            disabled: Vec::new(),
        }
    }
}

impl Module {
    /// The module's target, with defaults for what it does not state.
    pub fn target(&self) -> Target {
        let (module, default) = (self.operation(), Target::default());
        let backends = module.get(BACKENDS).unwrap_or_else(|| Backend::ALL.to_vec());
        let architectures = module.get(GPU_ARCHITECTURES).filter(|names| !names.is_empty());
        Target {
            nvidia: backends.contains(&Backend::Nvidia),
            emulated: backends.contains(&Backend::Emulated),
            gpu_architectures: architectures
                .map_or(default.gpu_architectures, |all| all.into_iter().map(Into::into).collect()),
            ptx_architecture: module.get(PTX_ARCHITECTURE).map(Into::into),
            gpu_max_registers: module.get(GPU_MAX_REGISTERS),
            gpu_block_size: module.get(GPU_BLOCK_SIZE).unwrap_or(default.gpu_block_size),
            cpu: module.get(CPU).map_or(default.cpu, Into::into),
            fast: module.get(FAST),
            float_mode: module.get(FLOAT_MODE).unwrap_or(default.float_mode),
            debug: module.get(DEBUG),
            gpu_recursion: module.get(GPU_RECURSION),
            disabled: module.get(DISABLED).unwrap_or_default(),
        }
    }

    pub fn set_target(&self, target: &Target) {
        let module = self.operation();
        let backends = [
            target.nvidia.then_some(Backend::Nvidia),
            target.emulated.then_some(Backend::Emulated),
        ];
        let architectures = target.gpu_architectures.iter().map(|name| crate::intern(name));
        module.set(BACKENDS, Some(backends.into_iter().flatten().collect()));
        module.set(GPU_ARCHITECTURES, Some(architectures.collect()));
        module.set(PTX_ARCHITECTURE, target.ptx_architecture.as_deref().map(crate::intern));
        module.set(GPU_MAX_REGISTERS, target.gpu_max_registers);
        module.set(GPU_BLOCK_SIZE, Some(target.gpu_block_size));
        module.set(CPU, Some(crate::intern(&target.cpu)));
        module.set(FAST, target.fast);
        module.set(FLOAT_MODE, Some(target.float_mode));
        module.set(DEBUG, target.debug);
        module.set(GPU_RECURSION, target.gpu_recursion);
        module.set(DISABLED, (!target.disabled.is_empty()).then(|| target.disabled.clone()));
    }
}
