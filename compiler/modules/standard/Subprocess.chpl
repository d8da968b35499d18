// Running other programs.

public use IO;
private use ChapelSystem, IOChannel, OS;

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

enum pipeStyle { forward, close, pipe, stdout, bufferAll }

record subprocess {
  param locking: bool;
  var pid: int;
  var running: bool;
  // Negative if a signal ended it, and 256 or more until it has ended.
  var exitCode = 256;
  var _input: fileWriter(locking);
  var _output, _errors: fileReader(locking);
  var _home = here.parent;
  // Why it could not be started, which each of its methods throws.
  var _failure: errorCode;
  var _program: string;

  proc stdin throws do return chpl_piped(_input, _input._target, "stdin");
  proc stdout throws do return chpl_piped(_output, _output._source, "stdout");
  proc stderr throws do return chpl_piped(_errors, _errors._source, "stderr");

  proc chpl_piped(channel, buffer, name: string) throws {
    chpl_checkStarted();
    if buffer == nil then
      ioerror(POSIX.EINVAL, "subprocess was not configured with a " + name + " pipe");
    return channel;
  }

  proc chpl_checkStarted() throws do ioerror(_failure, "in spawn", _program);

  // Closes its input first, which it may be waiting for. With `buffer`, its output is taken into
  // memory meanwhile, so that a full pipe cannot stop it.
  proc ref wait(buffer = true) throws {
    chpl_checkStarted();
    const input = _input, output = _output._source.borrow(), errors = _errors._source.borrow();
    var failure: owned Error?;
    if buffer && running {
      cobegin with (ref failure) {
        try { input.close(); } catch error { failure = error; }
        takeIn(output);
        takeIn(errors);
      }
    } else {
      try { input.close(); } catch error { failure = error; }
    }
    chpl_collect(flags = 0);
    if failure then throw failure;
  }

  proc ref communicate() throws do wait();
  proc ref poll() throws do chpl_collect(flags = 1);

  // The pipes. It does not wait.
  proc close() throws {
    _input.close();
    if !_output.isClosed() then _output.close();
    if !_errors.isClosed() then _errors.close();
  }

  // Once it has been waited for, its number may be another's.
  proc sendPosixSignal(signal: int) throws {
    chpl_checkStarted();
    if !running then ioerror(POSIX.ESRCH, "in subprocess.sendPosixSignal", _program);
    on _home do
      chpl_checkCall(c_kill(pid: c_int, signal: c_int), "subprocess.sendPosixSignal", _program);
  }

  proc abort() throws do sendPosixSignal(POSIX.SIGABRT);
  proc alarm() throws do sendPosixSignal(POSIX.SIGALRM);
  proc kill() throws do sendPosixSignal(POSIX.SIGKILL);
  proc terminate() throws do sendPosixSignal(POSIX.SIGTERM);

  proc ref chpl_collect(flags: c_int) throws {
    chpl_checkStarted();
    if running then on _home {
      var status: c_int;
      const ended = c_waitpid(pid: c_int, c_ptrTo(status), flags);
      chpl_checkCall(ended, "subprocess.wait", _program);
      running = ended == 0;
      const signal = status & 0x7f;
      if !running then exitCode = if signal == 0 then (status >> 8) & 0xff else -signal;
    }
  }
}

private proc takeIn(pipe: borrowed chpl_input?) do if pipe then pipe!.available(max(int) / 2);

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
proc spawn(args: [] string, env: [] string = noSettings(), executable = "",
           stdin: ?t = pipeStyle.forward, stdout: ?u = pipeStyle.forward,
           stderr: ?v = pipeStyle.forward, param locking = true) throws {
  if args.isEmpty() then throw new IllegalArgumentError("args cannot be an empty array");
  // Room for C's `posix_spawn_file_actions_t`.
  var room: [0..<16] int;
  const actions = c_ptrTo(room): c_ptr(void);
  beginActions(actions);
  defer endActions(actions);

  const program = if executable == "" then args.first else executable;
  var child = new subprocess(locking, _program = program);
  var theirEnds: [0..2] file;
  const styles = (stdin, stdout, stderr);
  for param stream in 0..2 {
    const style = styles(stream);
    if isIntegral(style) {
      addCopy(actions, style: c_int, stream);
    } else if style == pipeStyle.close {
      addClose(actions, stream);
    } else if style == pipeStyle.stdout {
      addCopy(actions, 1, stream);
    } else if style != pipeStyle.forward {
      var ends: [0..1] c_int;
      chpl_checkCall(c_pipe(c_ptrTo(ends), closeOnExec), "spawn", program);
      const theirs = if stream == 0 then 0 else 1, ours = new file(ends[1 - theirs], own = true);
      theirEnds[stream] = new file(ends[theirs], own = true);
      addCopy(actions, ends[theirs], stream);
      if stream == 0 then child._input = ours.writer(locking);
      else if stream == 1 then child._output = ours.reader(locking);
      else child._errors = ours.reader(locking);
      // Closing it sends what the mark has held back.
      if stream == 0 && style == pipeStyle.bufferAll then child._input.mark();
    }
  }

  // C needs them on this node.
  const words: [0..<args.size] string = args, variables: [0..<env.size] string = env;
  var arguments = pointersTo(words), settings = pointersTo(variables), pid: c_int;
  const environment = if env.size > 0 then c_ptrTo(settings)
                      else (c_symbol(nil, "environ"): c_ptr(c_ptr(cString))).deref();
  belfry_flush();
  child._failure = c_spawn(c_ptrTo(pid), program.c_str(), actions, nil, c_ptrTo(arguments),
                           environment);
  if child._failure == 0 then (child.pid, child.running) = (pid, true); else child.exitCode = 257;
  return child;
}

proc spawnshell(command: string, env: [] string = noSettings(), stdin: ?t = pipeStyle.forward,
                stdout: ?u = pipeStyle.forward, stderr: ?v = pipeStyle.forward,
                executable = "/bin/sh", shellarg = "-c", param locking = true) throws {
  if command.isEmpty() then throw new IllegalArgumentError("command cannot be an empty string");
  if shellarg.isEmpty() then
    return spawn([executable, command], env, "", stdin, stdout, stderr, locking);
  return spawn([executable, shellarg, command], env, "", stdin, stdout, stderr, locking);
}
