// `compilerError` is reported at the call of the procedure that holds it.
proc onlyIntegers(x) { if !isIntegral(x) then compilerError("got ", x.type: string); }
onlyIntegers(1);
onlyIntegers(1.5);
