// Three locales: `begin on` inside a `sync` block, a task that starts another elsewhere, and `cobegin`.
var Result: [0..3] int;

proc triangle(n: int) do return + reduce (1..n);

sync {
  begin with (ref Result) on Locales[1 % numLocales] {
    Result[0] = triangle(10) * 10 + here.id;
    begin with (ref Result) on Locales[2 % numLocales] do Result[1] = triangle(20) * 10 + here.id;
  }
}

cobegin with (ref Result) {
  on Locales[2 % numLocales] do Result[2] = Result[0] + here.id;
  on Locales[1 % numLocales] do Result[3] = Result[1] + here.id;
}
writeln(Result);
