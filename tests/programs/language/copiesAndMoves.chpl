// The order of init=, = and deinit when records are copied, moved and returned.
use Tracing;

proc make(id: int) { var made = new Traced(id); return made; }
proc look(t: Traced) { write("look ", t.id, ";"); }
proc take(in t: Traced) { write("take ", t.id, ";"); }
proc same(t: Traced) do return t;
proc change(inout t: Traced) { t.id += 1; }

proc reverseOrder() { var a = new Traced(1), b = make(2); }
reverseOrder(); writeln();
proc copied() { var a = new Traced(1); var b = a; look(a); }
copied(); writeln();
proc lastMention() { var a = new Traced(1); var b = a; look(b); }
lastMention(); writeln();
proc assigned() { var a = new Traced(1); a = make(2); write("end;"); }
assigned(); writeln();
proc splitInit() { var a: Traced; var b = new Traced(2); a = make(1); }
splitInit(); writeln();
proc passedIn() { var a = new Traced(1); take(a); take(a); write("end;"); }
passedIn(); writeln();
proc temporary() { look(make(1)); take(make(2)); make(3); write("end;"); }
temporary(); writeln();
proc inDeclaration() { const id = make(1).id; const ref kept = make(2); write("end;"); }
inDeclaration(); writeln();
proc returnedFormal() { var a = new Traced(1); var b = same(a); }
returnedFormal(); writeln();
proc passedInout() { var a = new Traced(1); change(a); write("end;"); }
passedInout(); writeln();
proc inLoop() { var a = new Traced(1); for 1..2 do take(a); }
inLoop(); writeln();
proc inBothBranches(c: bool) { var a = new Traced(1); if c then take(a); else take(a); write("end;"); }
inBothBranches(true); writeln();
proc inOneBranch(c: bool) { var a = new Traced(1); if c then take(a); write("end;"); }
inOneBranch(true); writeln();
proc chosen(c: bool) { var a = if c then make(1) else make(2); write("end;"); }
chosen(false); writeln();

record Holder { var held: Traced; proc deinit() { write("holder;"); } }
proc inField() { var h = new Holder(make(1)); var g = h; look(h.held); }
inField(); writeln();
proc inArray() { var A: [1..1] Traced; var B = A; look(A[1]); }
inArray(); writeln();

