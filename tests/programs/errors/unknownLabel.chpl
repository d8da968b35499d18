// `continue` names no enclosing loop.
for i in 1..3 do continue rows;
