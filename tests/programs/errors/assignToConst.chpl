// A constant cannot be assigned.
const x = 1;
x = 2;
