// Atomic variables.
var count: atomic int;
