// A parallel loop cannot be left early.
forall i in 1..3 do break;
