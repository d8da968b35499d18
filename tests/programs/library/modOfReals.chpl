// For reals, mod(x, y) is x - y * floor(x / y), even where the product and the difference are fused.
config const tenth = 0.1, three = 3.0;

writeln(for x in (0.5, 1.0, 0.25, -0.025) do mod(x, tenth));
writeln(mod(-6.0, three), " ", mod(7.5, -three), " ", mod(7, three), " ", mod(-7.5, 2));
writeln(mod(inf, three), " ", mod(-1.5: real(32), 4: real(32)).type: string);
on here.gpus[0] do writeln([i in 5..10 by 5] mod(i / 10.0, tenth));
