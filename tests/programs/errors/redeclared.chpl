// Two variables of one name in one scope.
var x = 1;
var x = 2;
