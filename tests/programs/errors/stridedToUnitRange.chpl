// A range of unit stride cannot hold a strided one.
var r = 1..10;
r = 1..10 by 2;
