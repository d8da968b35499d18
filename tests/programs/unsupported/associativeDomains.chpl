// Associative domains.
var Names: domain(string);
