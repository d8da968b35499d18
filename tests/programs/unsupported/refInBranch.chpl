var a, b = 1;
ref r;
if a > 0 then r = a; else r = b;
