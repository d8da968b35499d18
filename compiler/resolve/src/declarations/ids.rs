//! The ids of what is declared.

index_vec::define_index_type! { pub struct ModuleId = u32; }
index_vec::define_index_type! { pub struct ScopeId = u32; }
index_vec::define_index_type! { pub struct GlobalId = u32; }
index_vec::define_index_type! { pub struct PostponedId = u32; }
index_vec::define_index_type! { pub struct ProcId = u32; }
index_vec::define_index_type! { pub struct RecordDeclId = u32; }
index_vec::define_index_type! { pub struct InterfaceId = u32; }

impl ScopeId {
    /// Around every module. It uses the automatic modules, and holds other modules' hooks.
    pub const ROOT: Self = Self::from_raw_unchecked(0);
}
