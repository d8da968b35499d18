// What a program can say about a kernel's threads. Any of these but `par.clock` fixes the geometry
// of the loop that reaches it: iteration k is then thread k of a one-dimensional grid.

def GeometryOp : ParOp<"geometry"> {
  let summary = "sets the block size of the loop around it, or how many iterations a thread takes";
  let description = [{
    It applies whatever the control flow, so its value must not depend on the iteration. With
    `consecutive` a thread's iterations are neighbours, and with `cyclic` they are a grid apart.

        par.geometry "block_size" %size
  }];
  let arguments = (ins I64:$value, WordAttr<["block_size", "consecutive", "cyclic"]>:$setting);
  let assemblyFormat = "$setting $value attr-dict";
}

def ThreadOp : ParOp<"thread"> {
  let summary = "a thread's place in its launch, along x, y or z; an error on the host";
  let description = [{ %x = par.thread "threadIdx" [0] }];
  let arguments = (ins WordAttr<["threadIdx", "blockIdx", "blockDim", "gridDim"]>:$query,
                       ConfinedAttr<I64Attr, [IntMinValue<0>, IntMaxValue<2>]>:$axis);
  let results = (outs I64:$value);
  let assemblyFormat = "$query ` ` `[` $axis `]` attr-dict";
}

def SyncBlockOp : ParOp<"sync_block"> {
  let summary = "waits for the block's threads that have not ended; an error on the host";
  let description = [{ par.sync_block }];
  let assemblyFormat = "attr-dict";
}

def SyncWarpOp : ParOp<"sync_warp"> {
  let summary = "waits for those lanes of the warp that a mask names; an error on the host";
  let description = [{ par.sync_warp %mask }];
  let arguments = (ins I32:$mask);
  let assemblyFormat = "$mask attr-dict";
}

def ShuffleOp : ParOp<"shuffle"> {
  let summary = "the word that another lane passes; an error on the host";
  let description = [{
    The lanes that `mask` names all take part. With `xor`, the source is the lane whose number
    differs from this one's in those bits.

        %theirs = par.shuffle %word from %lane among %mask
  }];
  let arguments = (ins I32:$word, I32:$source, I32:$mask, UnitAttr:$by_xor);
  let results = (outs I32:$theirs);
  let assemblyFormat = "$word `from` (`xor` $by_xor^)? $source `among` $mask attr-dict";
}

def BallotOp : ParOp<"ballot"> {
  let summary = "a bit for each lane of the warp whose vote is true; an error on the host";
  let description = [{ %lanes = par.ballot %vote }];
  let arguments = (ins I1:$vote);
  let results = (outs I32:$lanes);
  let assemblyFormat = "$vote attr-dict";
}

def BlockMemoryOp : ParOp<"block_memory"> {
  let summary = "uninitialised elements that a block's threads share; an error on the host";
  let description = [{
    Each operation of a kernel has elements of its own, 16-aligned, however often it runs.

        %tile = par.block_memory 256 of f32
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$count, TypeAttr:$element);
  let results = (outs Res<Pointer, "", [MemAlloc<Threads>]>:$pointer);
  let assemblyFormat = "$count `of` $element attr-dict";
}

def ClockOp : ParOp<"clock"> {
  let summary = "a count of the processor's cycles, or on the host of nanoseconds";
  let description = [{ %now = par.clock }];
  let results = (outs I64:$value);
  let assemblyFormat = "attr-dict";
}
