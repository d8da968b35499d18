// What MLIR knows of an operation's effects, which its C interface does not tell.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

// Keep in step with `RawEffect` in src/ir/effects.rs.
struct RawEffect {
  enum Action : unsigned { Read, Write, Allocate, Free } action;
  MlirStringRef resource;
  MlirValue value;
};

static RawEffect::Action actionOf(MemoryEffects::Effect *effect) {
  return isa<MemoryEffects::Read>(effect)       ? RawEffect::Read
         : isa<MemoryEffects::Allocate>(effect) ? RawEffect::Allocate
         : isa<MemoryEffects::Free>(effect)     ? RawEffect::Free
                                                : RawEffect::Write;
}

// Passes each effect of the operation itself to `add`, and returns whether they are known.
extern "C" bool belfryOperationEffects(MlirOperation handle, void (*add)(RawEffect, void *),
                                       void *list) {
  auto declaring = dyn_cast<MemoryEffectOpInterface>(unwrap(handle));
  if (!declaring)
    return unwrap(handle)->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> effects;
  declaring.getEffects(effects);
  for (auto &it : effects)
    add({actionOf(it.getEffect()), wrap(it.getResource()->getName()), wrap(it.getValue())}, list);
  return true;
}

// A call's effects are those of its callee.
extern "C" MlirOperation belfryLookUpSymbol(MlirOperation from, MlirAttribute name) {
  return wrap(SymbolTable::lookupNearestSymbolFrom(unwrap(from), cast<StringAttr>(unwrap(name))));
}
