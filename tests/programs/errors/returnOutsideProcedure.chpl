// `return` needs a procedure.
return;
