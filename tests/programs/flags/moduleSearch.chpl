// `-M` adds a folder in which used modules are found.
use Shapes;
writeln(area(2));
