// A sparse subdomain has the bounds that its parent has now.
var Parent = {1..2, 1..2};
var Over: [Parent] bool;
var S: sparse subdomain(Parent) = [(1, 1)];
var OfArray: sparse subdomain(Over.domain), OfSparse: sparse subdomain(S);
var Copy = S, Values: [S] int = 1;
Parent = {1..4, 0..5};
S += (4, 5);
Copy += (3, 0);
Values[4, 5] = 2;
writeln(S.dims(), " ", S.size, " ", Copy.size, " ", + reduce Values);
writeln(Copy.dims(), " ", OfArray.dims(), " ", OfSparse.dims(), " ", Values.domain.dim(1));

record Graph {
  var Nodes = {1..2};
  var Marked: sparse subdomain(Nodes);
}

var graph: Graph;
var other = graph;
graph.Nodes = {1..5};
writeln(graph.Marked.dim(0), " ", other.Marked.dim(0));
other.Nodes = {1..7};
other.Marked += 7;
writeln(graph.Marked.dim(0), " ", other.Marked.dim(0), " ", other.Marked);
