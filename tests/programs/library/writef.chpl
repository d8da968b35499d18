// The conversions, widths, precisions and flags of writef.
writef("%i|%5i|%<5i|%05i|%+i|% i|%u\n", -1, 42, 42, -42, 7, 7, 8: uint);
writef("%xi|%Xu|%@xu|%bi|%oi|%08bu\n", 255, 255, 255, 5, 8, 5: uint(8));
writef("%r|%r|%.3r|%dr|%.2dr|%8.3dr|%<8.1dr|\n", 1.5, 1234567.0, 3.14159, 1.5, 2.005, -3.14159, 2.0);
writef("%er|%.2er|%.1Er|%.17r\n", 1234.5, 0.00012, 1e10, 0.1);
writef("%{###.##}|%{####}|%{#.###}\n", 3.14159, 42, 0.5);
writef("%s|%6s|%<6s|%%|%n|%n\n", "a", "right", "left", 3, 2.5);
writef("%*i|%.*dr\n", 4, 7, 1, 0.26);
writef("%?|%?|%?|%?\n", (1, 2.0), [1, 2], 1..3, true);
writef("%.1dr|%.2dr|%i\n", 3, 0.5: real(32), -5: int(8));
writef("%5r|%r\n", inf, nan);
