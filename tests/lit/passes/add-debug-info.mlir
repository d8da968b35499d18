// DEFINE: %{add} = belfry-opt --add-debug-info
// RUN: %{add} %s --emit=llvm | FileCheck %s
// A second run changes nothing, and neither does one without -g.
// RUN: %{add} %s | %{add} --emit=llvm | FileCheck %s
// RUN: sed 's/{par.debug,/{/' %s | %{add} | FileCheck %s --check-prefix=NONE
// NONE-NOT: llvm.di_

#int = {name = "int(64)", lowered = i64, is_signed}
#rest = {start = loc("a.chpl":3:1), end = loc("a.chpl":9:1)}

module attributes {par.debug, par.source = {
  folder = "/project",
  procedures = [
    {name = "f", symbol = "f_chpl", text = {start = loc("a.chpl":1:6), end = loc("a.chpl":9:1)}},
    {name = "g", symbol = "g_chpl", text = {start = loc("b.chpl":4:6), end = loc("b.chpl":6:1)}},
    {name = "h", symbol = "h_chpl", text = {start = loc("b.chpl":7:6), end = loc("b.chpl":9:1)}}
  ],
  globals = [{name = "n", symbol = "n_chpl", chapel_type = #int}]
}} {
  // CHECK: @n_chpl = global i64 0, !dbg
  llvm.mlir.global external @n_chpl(0 : i64) : i64 loc("a.chpl":10:1)

  // A value gets a slot, and a variable that has one stays in it.
  // CHECK:      define void @f_chpl(i64 %[[ARGUMENT:.*]]) {{.*}}!dbg ![[F:[0-9]+]]
  // CHECK-NEXT:   %[[SLOT:.*]] = alloca i64
  // CHECK-NEXT:   %[[HOME:.*]] = alloca i64
  // CHECK-NEXT:   store i64 %[[ARGUMENT]], ptr %[[SLOT]], align 8, !tbaa !{{[0-9]+$}}
  // CHECK-NEXT:   #dbg_declare(ptr %[[SLOT]], ![[FORMAL:[0-9]+]],
  // CHECK-NEXT:   #dbg_declare(ptr %[[HOME]], ![[LOCAL:[0-9]+]],
  // CHECK-NEXT:   call void @library(), !dbg ![[CALL:[0-9]+]]
  // CHECK-NEXT:   call void @library(), !dbg ![[INLINED:[0-9]+]]
  llvm.func @f_chpl(%x: i64) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %y = llvm.alloca %one x i64 : (i64) -> !llvm.ptr loc("a.chpl":2:3)
    par.debug_variable %x {name = "x", type = #int, formal = 0} : i64 loc("a.chpl":1:6)
    par.debug_variable %y {name = "y", type = #int, by_address, visible = #rest} : !llvm.ptr
        loc("a.chpl":2:3)
    llvm.call @library() : () -> () loc(callsite("$BELFRY/A.chpl":7:1 at "a.chpl":3:3))
    llvm.call @library() : () -> () loc(callsite("b.chpl":5:3 at "a.chpl":4:3))
    llvm.call @library() : () -> () loc(callsite("b.chpl":8:3 at "a.chpl":4:3))
    llvm.return loc("a.chpl":8:3)
  } loc("a.chpl":1:6)

  // CHECK: define void @library() #{{[0-9]+}} {
  llvm.func @library() {
    llvm.return loc("$BELFRY/A.chpl":2:1)
  } loc("$BELFRY/A.chpl":1:1)
}

// CHECK-DAG: !DIGlobalVariable(name: "n", {{.*}}line: 10, type: ![[INT:[0-9]+]],
// CHECK-DAG: ![[INT]] = !DIBasicType(name: "int(64)", size: 64, encoding: DW_ATE_signed)
// CHECK-DAG: !DIFile(filename: "a.chpl", directory: "/project")
// CHECK-DAG: ![[F]] = distinct !DISubprogram(name: "f", {{.*}}line: 1,
// CHECK-DAG: ![[FORMAL]] = !DILocalVariable(name: "x", arg: 1, scope: ![[F]],
// CHECK-DAG: ![[LOCAL]] = !DILocalVariable(name: "y", scope: ![[BLOCK:[0-9]+]], {{.*}}line: 2,
// CHECK-DAG: ![[BLOCK]] = distinct !DILexicalBlock(scope: ![[F]], {{.*}}line: 3,
// The library's line gives way to the user's, whereas the user's own procedure keeps its frame.
// CHECK-DAG: ![[CALL]] = !DILocation(line: 3, column: 3, scope: ![[BLOCK]])
// CHECK-DAG: ![[INLINED]] = !DILocation(line: 5, column: 3, scope: ![[G:[0-9]+]], inlinedAt:
// CHECK-DAG: ![[G]] = distinct !DISubprogram(name: "g", {{.*}}line: 4,
// One position may call two procedures.
// CHECK-DAG: distinct !DISubprogram(name: "h", {{.*}}line: 7,
