// Casts of params are params, and a param field with no type has that of its default.
enum color { red, green }
param ten = "10": int, hue = "green": color;
writeln(ten * 2, " ", hue);

record scaled { param factor = 1.0; }
writeln(scaled(2).factor);
