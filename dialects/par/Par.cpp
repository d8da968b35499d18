// The generated dialect, the verifiers that TableGen cannot state, and a C interface to the types.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

// The resources of Types.td.
#define RESOURCE(Name)                                                                             \
  struct Name##Resource : mlir::SideEffects::Resource::Base<Name##Resource> {                      \
    llvm::StringRef getName() final { return #Name; }                                              \
  };

namespace par {
RESOURCE(Headers)
RESOURCE(Mirrors)
RESOURCE(Addresses)
RESOURCE(Heap)
RESOURCE(Failure)
RESOURCE(HostFailure)
RESOURCE(State)
RESOURCE(Threads)
} // namespace par

#include "dialect-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

using namespace mlir;
using namespace par;

static unsigned rankOf(Type type) {
  auto array = dyn_cast<ArrayType>(type);
  return array ? array.getRank() : cast<ExprType>(type).getRank();
}

static Type pointee(Value ref) { return cast<RefType>(ref.getType()).getElement(); }

static Type partOf(Type type, uint64_t index) {
  auto tuple = dyn_cast<TupleType>(type);
  return tuple && index < tuple.size() ? tuple.getType(index) : Type();
}

static bool isTupleOf(Type type, Type part) {
  auto tuple = dyn_cast<TupleType>(type);
  return tuple && llvm::all_of(tuple, [&](Type each) { return each == part; });
}

#include "dialect-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

void ParDialect::initialize() {
  addTypes<RefType, ArrayType, ExprType>();
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
      >();
}

// Checks that `region` takes `positions` integers followed by `more`, and yields `yielded`.
static LogicalResult verifyRegion(Region &region, size_t positions, TypeRange more,
                                  TypeRange yielded) {
  SmallVector<Type> taken(positions, IntegerType::get(region.getContext(), 64));
  llvm::append_range(taken, more);
  if (region.empty() || !llvm::equal(region.getArgumentTypes(), taken))
    return region.getParentOp()->emitOpError("expects a region that takes (") << taken << ")";
  for (auto yield : region.getOps<YieldOp>())
    if (yield.getOperandTypes() != yielded)
      return yield.emitOpError("must yield (") << yielded << ")";
  return success();
}

// Checks `init` and `deinit` against the references that the body takes last.
static LogicalResult verifyTask(ForallOp loop, TypeRange privates) {
  if (loop.getInit().empty())
    return loop.getDeinit().empty() ? success() : loop.emitOpError("has a deinit but no init");
  if (loop.getKind() == "scan")
    return loop.emitOpError("cannot have an init in a scan");
  SmallVector<Type> values;
  for (Type type : privates) {
    auto ref = dyn_cast<RefType>(type);
    if (!ref)
      return loop.emitOpError("must take each private variable by reference, not as ") << type;
    values.push_back(ref.getElement());
  }
  if (failed(verifyRegion(loop.getInit(), 0, {}, values)))
    return failure();
  return loop.getDeinit().empty() ? success() : verifyRegion(loop.getDeinit(), 0, privates, {});
}

LogicalResult ForallOp::verifyRegions() {
  SmallVector<Type> totals(getResultTypes());
  if (getExtents().empty() || getExtents().size() > 8)
    return emitOpError("must have 1 to 8 extents");
  if (!llvm::equal(getIdentities().getTypes(), totals))
    return emitOpError("must have one result for each identity, of its type");
  SmallVector<Type> privates;
  if (!getInit().empty() && getBody().getNumArguments() > getNumOperands())
    llvm::append_range(privates, llvm::drop_begin(getBody().getArgumentTypes(), getNumOperands()));
  auto others = llvm::to_vector(llvm::concat<Type>(totals, privates));
  if (failed(verifyRegion(getBody(), getExtents().size(), others, totals)) ||
      failed(verifyTask(*this, privates)))
    return failure();
  if (totals.empty())
    return getCombine().empty() ? success() : emitOpError("has nothing to combine");
  return verifyRegion(getCombine(), 0, llvm::to_vector(llvm::concat<Type>(totals, totals)), totals);
}

LogicalResult ElementalOp::verifyRegions() {
  if (!llvm::all_of(getExpr().getUsers(), llvm::IsaPred<ApplyOp>))
    return emitOpError("may only be used by par.apply");
  return verifyRegion(getBody(), getExtents().size(), {}, getExpr().getType().getElement());
}

LogicalResult IterationOp::verifyRegions() {
  if (!isa<FunctionOpInterface>((*this)->getParentOp()))
    return emitOpError("must be at the top level of a loop's function");
  return verifyRegion(getBody(), 0, {}, getResultTypes());
}

LogicalResult OnOp::verifyRegions() { return verifyRegion(getBody(), 0, {}, {}); }

LogicalResult SpreadOp::verifyRegions() {
  SmallVector<Type> totals(getResultTypes());
  if (failed(verifyRegion(getBody(), getValues().size() - totals.size(), {}, totals)))
    return failure();
  if (totals.empty())
    return success();
  return verifyRegion(getCombine(), 0, llvm::to_vector(llvm::concat<Type>(totals, totals)), totals);
}

LogicalResult GlobalRefOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto global = symbols.lookupNearestSymbolFrom<GlobalOp>(*this, getGlobalAttr());
  if (!global || global.getValueType() != pointee(getRef()))
    return emitOpError("must name a par.global of type ") << pointee(getRef());
  return success();
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto loop = symbols.lookupNearestSymbolFrom<LoopOp>(*this, getLoopAttr());
  if (!loop || loop.getRank() != getExtents().size())
    return emitOpError("must name a par.loop of rank ") << getExtents().size();
  auto body = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(loop, loop.getBodyAttr());
  if (!body || !llvm::equal(body.getArgumentTypes(), getOperandTypes()) ||
      !llvm::equal(body.getResultTypes(), getResultTypes()))
    return emitOpError("does not match the signature of ") << loop.getBodyAttr();
  return success();
}

extern "C" {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Par, par, ParDialect)

// The shape of one of this dialect's types. Keep in step with `ParType` in src/ir/types.rs.
struct ParType {
  enum : unsigned { Other, Ref, Array, Expr } kind;
  unsigned rank;
  bool strided;
  MlirType element;
};

MlirType belfryParTypeGet(ParType shape) {
  Type element = unwrap(shape.element);
  if (shape.kind == ParType::Ref)
    return wrap(RefType::get(element.getContext(), element));
  if (shape.kind == ParType::Array)
    return wrap(ArrayType::get(element.getContext(), shape.rank, element, shape.strided));
  return wrap(ExprType::get(element.getContext(), shape.rank, element));
}

ParType belfryParTypeShape(MlirType type) {
  if (auto ref = dyn_cast<RefType>(unwrap(type)))
    return {ParType::Ref, 0, false, wrap(ref.getElement())};
  if (auto array = dyn_cast<ArrayType>(unwrap(type)))
    return {ParType::Array, array.getRank(), array.getStrided(), wrap(array.getElement())};
  if (auto expr = dyn_cast<ExprType>(unwrap(type)))
    return {ParType::Expr, expr.getRank(), false, wrap(expr.getElement())};
  return {ParType::Other, 0, false, type};
}
}
