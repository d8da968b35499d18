// Running other programs.

public use IO;
private use ChapelSystem, OS;

private extern proc belfry_flush();
private extern "pipe2" proc c_pipe(ends: c_ptr(c_int), flags: c_int): c_int;
private extern "waitpid" proc c_waitpid(process: c_int, status: c_ptr(c_int), flags: c_int): c_int;
private extern "kill" proc c_kill(process: c_int, signal: c_int): c_int;
private extern "posix_spawnp"
proc c_spawn(process: c_ptr(c_int), program: cString, actions: c_ptr(void), attributes: c_ptr(void),
             arguments: c_ptr(cString), environment: c_ptr(cString)): c_int;
private extern "posix_spawn_file_actions_init" proc beginActions(actions: c_ptr(void)): c_int;
private extern "posix_spawn_file_actions_destroy" proc endActions(actions: c_ptr(void)): c_int;
private extern "posix_spawn_file_actions_addclose"
proc addClose(actions: c_ptr(void), descriptor: c_int): c_int;
private extern "posix_spawn_file_actions_adddup2"
proc addCopy(actions: c_ptr(void), from: c_int, to: c_int): c_int;
private extern "dlsym" proc c_symbol(library: c_ptr(void), name: cString): c_ptr(void);

enum pipeStyle { forward, close, pipe, stdout }

record subprocess {
  var pid: int;
  var running = true;
  // Negative if a signal ended it.
  var exitCode: int;
  var stdin: fileWriter(true);
  var stdout, stderr: fileReader(true);
  var _hasInput: bool;

  // Closes its input first, which it may be waiting for. With `buffer`, its output is taken into
  // memory meanwhile, so that a full pipe cannot stop it.
  proc ref wait(buffer = true) throws {
    if _hasInput then stdin.close();
    _hasInput = false;
    if buffer && running {
      ref output = stdout, errors = stderr;
      cobegin with (ref output, ref errors) {
        takeIn(output);
        takeIn(errors);
      }
    }
    collect(flags = 0);
  }

  proc ref communicate() throws do wait();

  proc ref close() throws {
    wait();
    stdout.close();
    stderr.close();
  }

  proc sendPosixSignal(signal: int) throws do
    chpl_checkCall(c_kill(pid: c_int, signal: c_int), "subprocess.sendPosixSignal", "");
  proc kill() throws do sendPosixSignal(9);
  proc terminate() throws do sendPosixSignal(15);

  proc ref poll() throws do collect(flags = 1);

  proc ref collect(flags: c_int) throws {
    if !running then return;
    var status: c_int;
    const ended = c_waitpid(pid: c_int, c_ptrTo(status), flags);
    chpl_checkCall(ended, "subprocess.wait", "");
    running = ended == 0;
    const signal = status & 0x7f;
    if !running then exitCode = if signal == 0 then (status >> 8) & 0xff else -signal;
  }
}

private proc takeIn(ref stream: fileReader(true)) throws {
  if stream.isClosed() then return;
  const memory = openMemFile(), writer = memory.writer();
  writer.writeLiteral(stream.readAll());
  writer.close();
  stream = memory.reader(locking = true);
}

private proc noSettings() {
  var settings: [0..<0] string;
  return settings;
}

// As C wants them, with a null pointer after the last.
private proc pointersTo(words: [] string) {
  var pointers: [0..words.size] cString;
  for (word, i) in zip(words, 0..) do pointers[i] = word.c_str();
  return pointers;
}

// `env` is all of its environment, as `NAME=value`s. If that is empty it has ours.
proc spawn(args: [] string, env: [] string = noSettings(), executable = "", stdin = pipeStyle.forward,
           stdout = pipeStyle.forward, stderr = pipeStyle.forward) throws {
  // Room for C's `posix_spawn_file_actions_t`.
  var room: [0..<16] int;
  const actions = c_ptrTo(room): c_ptr(void);
  beginActions(actions);
  defer endActions(actions);

  var child: subprocess;
  var theirEnds: [0..2] file;
  for (style, stream) in zip((stdin, stdout, stderr), 0: c_int..) {
    if style == pipeStyle.close then addClose(actions, stream);
    if style == pipeStyle.stdout then addCopy(actions, 1, stream);
    if style != pipeStyle.pipe then continue;
    var ends: [0..1] c_int;
    chpl_checkCall(c_pipe(c_ptrTo(ends), closeOnExec), "spawn", args.first);
    const theirs = if stream == 0 then 0 else 1, ours = new file(ends[1 - theirs], own = true);
    theirEnds[stream] = new file(ends[theirs], own = true);
    addCopy(actions, ends[theirs], stream);
    if stream == 0 then child.stdin = ours.writer(locking = true);
    else if stream == 1 then child.stdout = ours.reader(locking = true);
    else child.stderr = ours.reader(locking = true);
  }

  var arguments = pointersTo(args), settings = pointersTo(env), pid: c_int;
  const program = if executable == "" then args.first else executable;
  const environment = if env.size > 0 then c_ptrTo(settings)
                      else (c_symbol(nil, "environ"): c_ptr(c_ptr(cString))).deref();
  belfry_flush();
  const error = c_spawn(c_ptrTo(pid), program.c_str(), actions, nil, c_ptrTo(arguments), environment);
  if error != 0 then throw createSystemError(error, "in spawn with path " + program);
  (child.pid, child._hasInput) = (pid, stdin == pipeStyle.pipe);
  return child;
}

proc spawnshell(command: string, env: [] string = noSettings(), stdin = pipeStyle.forward,
                stdout = pipeStyle.forward, stderr = pipeStyle.forward, executable = "/bin/sh",
                shellarg = "-c") throws do
  return spawn([executable, shellarg, command], env, "", stdin, stdout, stderr);
