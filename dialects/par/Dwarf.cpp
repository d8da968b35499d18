// The debug attributes that MLIR's C interface has no constructor for.

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"

using namespace mlir;
using namespace mlir::LLVM;

extern "C" MlirAttribute belfryDwarfSubrange(MlirAttribute count) {
  return wrap(DISubrangeAttr::get(unwrap(count).getContext(), unwrap(count), {}, {}, {}));
}

extern "C" MlirAttribute belfryDwarfGlobal(MlirAttribute unit, MlirAttribute name,
                                           MlirAttribute file, unsigned line, MlirAttribute type) {
  MLIRContext *context = unwrap(unit).getContext();
  auto variable = DIGlobalVariableAttr::get(
      context, cast<DIScopeAttr>(unwrap(unit)), cast<StringAttr>(unwrap(name)), /*linkageName=*/{},
      cast<DIFileAttr>(unwrap(file)), line, cast<DITypeAttr>(unwrap(type)),
      /*isLocalToUnit=*/true, /*isDefined=*/true, /*alignInBits=*/0);
  return wrap(DIGlobalVariableExpressionAttr::get(context, variable, DIExpressionAttr::get(context)));
}
