// A value leaves a sync variable when that is emptied, so its type needs no default.
class Parcel {
  var id: int;
  proc deinit() do writeln("end ", id);
}

{
  var box: sync owned Parcel, spare: sync shared Parcel = new shared Parcel(9);
  box.writeEF(new Parcel(1));
  box.writeFF(new Parcel(2));
  { const taken = box.readFE(); writeln("took ", taken.id, " ", spare.readFF().id); }
  box.writeXF(new Parcel(3));
  box.reset();
  writeln(box.isFull);
}

var text: sync string = "ab" * 2;
writeln(text.readXX(), " ", text.readFE(), " '", text.readXX(), "'");
