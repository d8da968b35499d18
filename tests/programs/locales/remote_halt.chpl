// A halt on one locale ends them all, with one message after what was printed before it.
writeln("before");
on Locales[2] do halt("stopped on ", here.id);
writeln("after");
