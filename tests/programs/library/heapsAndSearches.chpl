use Debugger, DynamicIters, Heap, Search;

var h = createHeap([3, 1, 4, 1, 5, 9, 2, 6]);
h.push(7);
write(h.top(), " ", h.size, ": ", h.consume());
writeln(" ", h.isEmpty());
var least = new heap(string, comparator = new reverseComparator());
least.push(["pear", "apple", "quince"]);
writeln(least.pop(), " ", least.pop());

const odd: [0..8 by 2] int = [1, 3, 5, 7, 9];
writeln(binarySearch(odd, 7), binarySearch(odd, 4), binarySearch(odd, 0), search(odd, 8));

// With no debugger, the program goes on.
breakpoint;

var visits: [1..100] int, grid: [1..5, 1..7] int;
forall i in dynamic(1..100, chunkSize = 7) do visits[i] += 1;
forall (i, v) in zip(guided(1..100, numTasks = 3), visits) do v += i;
forall i in adaptive(grid.domain, parDim = 1) do grid[i] += 1;
writeln(+ reduce visits, " ", + reduce grid);
