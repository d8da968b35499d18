// Each layout has its own order, walks one line, and follows its parent.
use CompressedSparseLayout;

var Parent = {-1..3, 1..4};
var Rows: sparse subdomain(Parent) dmapped new csrLayout();
var Unsorted: sparse subdomain(Parent) dmapped new csrLayout(sortedIndices = false);
for i in ((2, 4), (0, 3), (2, 1), (0, 2), (-1, 4)) {
  Rows += i;
  Unsorted += i;
}
var Columns: sparse subdomain(Parent) dmapped new cscLayout() = Rows;
write(Rows, Columns, Unsorted);

var A: [Rows] int, B: [Columns] int;
forall (i, j) in Rows with (ref A) do A[i, j] = 10 * i + j;
B = A;
write(A, B);
writeln((A.rows(), B.cols(), Columns.rowRange, Rows.getNNZ(), Rows == Unsorted));
writeln(Unsorted.contains(0, 2), " ", Unsorted.dimIter(1, 2), "; ", Columns.dimIter(0, 4));

Parent = {-1..6, 1..4};
A.IRV = 7;
writeln(Rows.bulkAdd([(6, 1), (0, 2), (1, 1), (6, 1)]));
Rows -= (-1, 4);
Rows -= (2, 1);
for i in A.rows() do for (j, a) in A.colsAndVals(i) do writeln((i, j), " ", a);
writeln(B.rowsAndVals(4));

Rows.clear();
Rows += (5, 2);
var Same: Rows.type = Columns;
writeln(Rows.dimIter(1, 5), " ", Rows.dimIter(1, 6), Same.first, Same.last);
