//! The runtime's C functions: the name, the signature and the effects of each.
//!
//! The definitions in `runtime/src/entry` are checked against this table when they are compiled, and
//! the library's `extern proc`s by `tools/belfry/tests/library_externs.rs`. Lowering and the passes
//! know the runtime only through [`Runtime`].

/// Gives the table to the macro `$reader`. Each [`Subject`] has a file, and in it are lines of
/// `Variant = symbol(parameter: Scalar, ..) -> Scalar: [Effect, ..];`. A parameter that is called `home`
/// or `node` is the function's [`Home`].
#[macro_export]
macro_rules! entry_points { ($reader:ident) => { $reader! {
    Program in program {
        Main = belfry_main(count: Int32, arguments: Pointer, program: Pointer) -> Int32: [Anything];
        Exit = belfry_exit(status: Int64) -> !: [Anything];
        CheckFailed = belfry_check_failed(check: Pointer, values: Pointer) -> !: [Anything];
    }
    Configs in configs {
        ConfigDeclare = belfry_config_declare(
            module: Pointer, name: Pointer, type_name: Pointer
        ): [Reads, State];
        ConfigParse = belfry_config_parse(keeps_rest: Int64): [State, Fails];
        ConfigPreset = belfry_config_preset(argument: Pointer): [Reads, State];
        PrintUsage = belfry_print_usage(): [Anything];
        ConfigValue = belfry_config_value(
            module: Pointer, name: Pointer
        ) -> Pointer: [Reads, State];
        ConfigInvalid = belfry_config_invalid(
            name: Pointer, type_name: Pointer, value: Pointer
        ) -> !: [Anything];
        ArgumentCount = belfry_argument_count() -> Int64: [State];
        Argument = belfry_argument(position: Int64) -> Pointer: [State];
    }
    Arrays in arrays {
        ArrayNew = belfry_array_new(
            line: Pointer, name: Pointer, element_size: Int64, rank: Int64, dims: Pointer, zeroed: Int64,
            unified: Int64
        ) -> Pointer: [Reads, Heap, State, Fails];
        ArrayView = belfry_array_view(
            base: Pointer, element_offset: Int64, rank: Int64, dims: Pointer
        ) -> Pointer: [Reads, Heap];
        ArrayBlank = belfry_array_blank(rank: Int64) -> Pointer: [State];
        ArrayFree = belfry_array_free(array: Pointer): [Anything];
        ArrayKeep = belfry_array_keep(array: Pointer) -> Pointer: [Anything];
        ArrayCopy = belfry_array_copy(line: Pointer, to: Pointer, from: Pointer, pointers: Pointer): [Anything];
        ArrayTouch = belfry_array_touch(
            array: Pointer, byte_offset: Int64, touch: Int64, line: Pointer
        ) -> Pointer: [Anything];
        ArrayPin = belfry_array_pin(array: Pointer, element: Pointer): [Anything];
        ArrayUnpin = belfry_array_unpin(array: Pointer, element: Pointer): [Anything];
    }
    Domains in domains {
        DomainNumber = belfry_domain_number(home: Pointer) -> Int64: [Reads, Writes, State];
        DomainResize = belfry_domain_resize(
            line: Pointer, number: Int64, domain: Pointer
        ): [Anything];
        ArrayFollow = belfry_array_follow(
            home: Pointer, number: Int64, resize: Pointer, model: Pointer, destroy: Pointer
        ): [Anything];
        ArrayFollowLike = belfry_array_follow_like(
            home: Pointer, other: Pointer, number: Int64
        ): [Anything];
        ArrayReallocate = belfry_array_reallocate(
            line: Pointer, home: Pointer, axes: Pointer, zeroed: Int64, kept: Pointer
        ): [Anything];
        ArrayOpen = belfry_array_open(line: Pointer, home: Pointer, positions: Pointer, count: Int64): [Anything];
        ArrayClose = belfry_array_close(
            line: Pointer, home: Pointer, position: Int64, keeps_order: Int64
        ): [Anything];
        ArrayListKeys = belfry_array_list_keys(array: Pointer, number: Int64): [Anything];
        ArrayAddSpare = belfry_array_add_spare(home: Pointer): [Anything];
    }
    Transfers in transfers {
        ArraySwap = belfry_array_swap(line: Pointer, a: Pointer, b: Pointer) -> Int64: [Anything];
        ArrayStartCopy = belfry_array_start_copy(
            line: Pointer, to: Pointer, from: Pointer
        ) -> Pointer: [Anything];
        CanAccessPeer = belfry_can_access_peer(
            line: Pointer, gpu: Int64, peer: Int64
        ) -> Int64: [State, Fails];
        SetPeerAccess = belfry_set_peer_access(
            line: Pointer, gpu: Int64, peer: Int64, on: Int64
        ): [State, Fails];
    }
    Loops in loops {
        Launch = belfry_launch(
            description: Pointer, arguments: Pointer, extents: Pointer, parallel: Int64, result: Pointer
        ): [Anything];
        BatchBegin = belfry_batch_begin(): [State, Fails];
        BatchEnd = belfry_batch_end(): [Anything];
        CountLaunch = belfry_count_launch(
            line: Pointer, iterations: Int64, is_initializer: Int64
        ): [State];
        Wait = belfry_wait(): [Anything];
        Spin = belfry_spin(is_waiting: Int64): [Anything];
        IsInEligibleLoop = belfry_is_in_eligible_loop() -> Int64: [];
        ScratchNew = belfry_scratch_new(line: Pointer, size: Int64) -> Pointer: [Heap, Fails];
        ScratchFree = belfry_scratch_free(memory: Pointer): [Heap, Writes];
        CountsLaunches = belfry_counts_launches() -> Int64: [State];
    }
    Emulation in emulation {
        EmulatedBarrier = belfry_emulated_barrier(thread: Pointer): [Anything];
        EmulatedYield = belfry_emulated_yield(): [Anything];
        EmulatedPause = belfry_emulated_pause(thread: Pointer): [Anything];
        EmulatedShuffle = belfry_emulated_shuffle(
            thread: Pointer, value: Int32, source_lane: Int32, lanes: Int32
        ) -> Int32: [Anything];
        EmulatedBallot = belfry_emulated_ballot(thread: Pointer, vote: Int32) -> Int32: [Anything];
        EmulatedMultiply = belfry_emulated_multiply(thread: Pointer, operands: Pointer): [Anything];
    }
    Iterators in iterators {
        IteratorNew = belfry_iterator_new(
            line: Pointer, body: Pointer, argument: Pointer
        ) -> Pointer: [Heap, State, Fails];
        IteratorNext = belfry_iterator_next(home: Pointer) -> Pointer: [Anything];
        IteratorYield = belfry_iterator_yield(
            element: Pointer, can_end: Int64, line: Pointer
        ) -> Int64: [Anything];
        IteratorEnd = belfry_iterator_end(home: Pointer): [Anything];
    }
    Tasks in tasks {
        TasksNew = belfry_tasks_new() -> Pointer: [Heap];
        TasksShare = belfry_tasks_share(home: Pointer) -> Pointer: [State];
        TasksJoin = belfry_tasks_join(home: Pointer): [Anything];
        TasksEnterSync = belfry_tasks_enter_sync() -> Pointer: [State];
        TasksLeaveSync = belfry_tasks_leave_sync(outer: Pointer): [Anything];
        TasksIsSerial = belfry_tasks_is_serial() -> Int64: [State];
        TasksSetSerial = belfry_tasks_set_serial(is_serial: Int64) -> Int64: [State];
        TasksWaitForAll = belfry_tasks_wait_for_all(): [Anything];
        TasksRunning = belfry_tasks_running(node: Int64) -> Int64: [State];
        TaskStart = belfry_task_start(
            line: Pointer, group: Pointer, entry: Pointer, argument: Pointer, size: Int64
        ): [Anything];
        TaskYield = belfry_task_yield(): [Anything];
        ThreadIdentity = belfry_thread_identity() -> Int64: [State];
        SyncNew = belfry_sync_new(size: Int64) -> Pointer: [Heap, Fails];
        SyncFree = belfry_sync_free(home: Pointer): [Heap, Writes];
        SyncReductions = belfry_sync_reductions() -> Pointer: [State];
        SyncLock = belfry_sync_lock(home: Pointer, wanted: Int64) -> Pointer: [Anything];
        SyncUnlock = belfry_sync_unlock(home: Pointer, state: Int64): [Anything];
        SyncIsFull = belfry_sync_is_full(home: Pointer) -> Int64: [Anything];
    }
    Atomics in atomics {
        AtomicBegin = belfry_atomic_begin(place: Pointer, write: Int64) -> Pointer: [Anything];
        AtomicEnd = belfry_atomic_end(turn: Pointer): [Anything];
    }
    Locales in locales {
        OnEnter = belfry_on_enter(
            line: Pointer, locale_node: Int64, sublocale: Int64
        ) -> Int64: [State, Fails];
        OnExit = belfry_on_exit(previous: Int64): [State];
        Sublocale = belfry_sublocale() -> Int64: [State];
        GpuCount = belfry_gpu_count(node: Int64) -> Int64: [State, Fails];
        HostName = belfry_host_name(node: Int64) -> Pointer: [State];
        MaxTaskPar = belfry_max_task_par(node: Int64) -> Int64: [State, Fails];
        PhysicalMemory = belfry_physical_memory(node: Int64) -> Int64: [State];
        Colocales = belfry_colocales(node: Int64) -> Int64: [State];
        NewPrivateNumber = belfry_new_private_number() -> Int64: [State];
        SetPrivateObject = belfry_set_private_object(number: Int64, object: Pointer): [Anything];
        PrivateObject = belfry_private_object(number: Int64) -> Pointer: [State];
    }
    Nodes in nodes {
        Node = belfry_node() -> Int64: [State];
        NodeCount = belfry_node_count() -> Int64: [];
        Locales = belfry_locales() -> Pointer: [State];
        NearString = belfry_near_string(start: Pointer, size: Int64) -> Pointer: [Reads, State];
        On = belfry_on(
            line: Pointer, locale_node: Int64, sublocale: Int64, body: Pointer, arguments: Pointer, shape: Pointer
        ): [Anything];
        Get = belfry_get(line: Pointer, to: Pointer, from: Pointer, shape: Pointer): [Anything];
        Put = belfry_put(line: Pointer, to: Pointer, from: Pointer, shape: Pointer): [Anything];
        Update = belfry_update(
            line: Pointer, place: Pointer, update: Int32, size: Int32, value: Int64, desired: Int64
        ) -> Int64: [Anything];
        UpdateLater = belfry_update_later(
            line: Pointer, place: Pointer, update: Int32, size: Int32, value: Int64
        ): [Anything];
        Header = belfry_header(line: Pointer, array: Pointer) -> Pointer: [Reads, State];
        Replicate = belfry_replicate(global: Pointer, shape: Pointer, is_ready: Pointer): [Anything];
        ForbidMessages = belfry_forbid_messages(are_forbidden: Int64) -> Int64: [Anything];
        TrafficSwitch = belfry_traffic_switch(
            which: Int64, is_on: Int64, is_everywhere: Int64
        ): [Anything];
        TrafficCount = belfry_traffic_count(of_node: Int64, kind: Int64) -> Int64: [Anything];
    }
    Distributions in distributions {
        TargetsNumber = belfry_targets_number(places: Pointer, count: Int64) -> Int64: [Reads, State];
        Target = belfry_target(targets: Int64, target: Int64, place: Pointer): [Writes, State];
        MapNumber = belfry_map_number(
            state: Pointer, shape: Pointer, owner: Pointer, boxes: Pointer, targets: Int64, fluff: Pointer,
            rank: Int64, is_elastic: Int64
        ) -> Int64: [Reads, State];
        MapState = belfry_map_state(map: Int64) -> Pointer: [State];
        BoxesAdd = belfry_boxes_add(
            list: Pointer, first: Int64, step: Int64, count: Int64
        ): [Reads, Writes];
        ArrayDistribute = belfry_array_distribute(
            line: Pointer, name: Pointer, element_size: Int64, rank: Int64, dims: Pointer, zeroed: Int64,
            map: Int64
        ) -> Pointer: [Anything];
        ArrayLendTile = belfry_array_lend_tile(array: Pointer, target: Int64, tile: Pointer): [Anything];
        ArrayStretch = belfry_array_stretch(home: Pointer, size: Int64, map: Int64): [Anything];
        TallyNew = belfry_tally_new(line: Pointer, array: Pointer, iterations: Int64) -> Pointer: [Anything];
        TallyAdd = belfry_tally_add(line: Pointer, array: Pointer, tally: Pointer, is_real: Int64): [Anything];
        ArraySetMap = belfry_array_set_map(array: Pointer, map: Int64): [Anything];
        ArrayBoxOn = belfry_array_box_on(array: Pointer, owner: Int64, nth: Int64, spans: Pointer) -> Int64: [Anything];
        ArrayTile = belfry_array_tile(array: Pointer, target: Int64) -> Pointer: [Reads, State];
        SublocaleAt = belfry_sublocale_at(address: Pointer) -> Int64: [State];
        Spread = belfry_spread(
            line: Pointer, map: Int64, rank: Int64, indices: Pointer, piece: Pointer, combine: Pointer,
            arguments: Pointer, shape: Pointer, totals: Pointer, totals_shape: Pointer
        ): [Anything];
        PlanNew = belfry_plan_new(
            line: Pointer, rank: Int64, extents: Pointer, count: Int64, footprints: Pointer,
            other_count: Int64, others: Pointer, may_divide: Int64
        ) -> Pointer: [Anything];
        PlanNext = belfry_plan_next(plan: Pointer, words: Pointer) -> Int64: [Anything];
    }
    Gpus in gpus {
        GpuAttribute = belfry_gpu_attribute(
            line: Pointer, gpu: Int64, attribute: Int64
        ) -> Int64: [State, Fails];
        GpuStream = belfry_gpu_stream(line: Pointer) -> Pointer: [State, Fails];
        GpuName = belfry_gpu_name(line: Pointer, gpu: Int64, text: Pointer): [Writes, State, Fails];
    }
    Objects in objects {
        ObjectNew = belfry_object_new(line: Pointer, size: Int64) -> Pointer: [Heap, Fails];
        ObjectFree = belfry_object_free(home: Pointer): [Heap, Writes];
    }
    Strings in strings {
        Allocate = belfry_allocate(line: Pointer, size: Int64) -> Pointer: [Heap, Fails];
        Reallocate = belfry_reallocate(
            line: Pointer, memory: Pointer, size: Int64
        ) -> Pointer: [Heap, Reads, Writes, Fails];
        Duplicate = belfry_duplicate(
            line: Pointer, start: Pointer, size: Int64
        ) -> Pointer: [Heap, Reads, Fails];
        NoteForeignBytes = belfry_note_foreign_bytes(start: Pointer): [State];
        Deallocate = belfry_deallocate(home: Pointer): [Heap, Writes];
        CopyBytes = belfry_copy_bytes(
            target: Pointer, source: Pointer, size: Int64
        ): [Reads, Writes];
        TextData = belfry_text_data(home: Pointer) -> Pointer: [Reads];
        TextSize = belfry_text_size(home: Pointer) -> Int64: [Reads];
        TextFree = belfry_text_free(home: Pointer): [Heap, Writes];
    }
    Characters in characters {
        FindBytes = belfry_find_bytes(
            start: Pointer, size: Int64, pattern: Pointer, pattern_size: Int64
        ) -> Int64: [Reads];
        ValidPrefix = belfry_valid_prefix(
            start: Pointer, size: Int64, invalid: Pointer
        ) -> Int64: [Reads, Writes];
        CodepointIs = belfry_codepoint_is(class: Int64, codepoint: Int32) -> Int64: [];
        CodepointInCase = belfry_codepoint_in_case(codepoint: Int32, upper: Int64) -> Int32: [];
    }
    Casts in casts {
        ParseInt = belfry_parse_int(
            start: Pointer, size: Int64, value: Pointer
        ) -> Int64: [Reads, Writes];
        ParseUint = belfry_parse_uint(
            start: Pointer, size: Int64, value: Pointer
        ) -> Int64: [Reads, Writes];
        ParseReal = belfry_parse_real(
            start: Pointer, size: Int64, value: Pointer
        ) -> Int64: [Reads, Writes];
        ParseImag = belfry_parse_imag(
            start: Pointer, size: Int64, value: Pointer
        ) -> Int64: [Reads, Writes];
        ParseComplex = belfry_parse_complex(
            start: Pointer, size: Int64, re: Pointer, im: Pointer
        ) -> Int64: [Reads, Writes];
    }
    Text in text {
        TextNew = belfry_text_new() -> Pointer: [Heap];
        TextBytes = belfry_text_bytes(home: Pointer, start: Pointer, size: Int64): [Reads, Writes];
        TextCString = belfry_text_c_string(home: Pointer, start: Pointer): [Reads, Writes];
        TextInt = belfry_text_int(home: Pointer, value: Int64): [Reads, Writes];
        TextUint = belfry_text_uint(home: Pointer, value: Int64): [Reads, Writes];
        TextReal = belfry_text_real(home: Pointer, value: Real): [Reads, Writes];
        TextWord = belfry_text_word(home: Pointer, word: Int64): [Reads, Writes];
        TextComesFirst = belfry_text_comes_first(home: Pointer): [Anything];
        TextPrint = belfry_text_print(home: Pointer, descriptor: Int64): [Anything];
        TextPrintf = belfry_text_printf(home: Pointer, line: Pointer): [Anything];
        TextWarn = belfry_text_warn(home: Pointer, line: Pointer): [Anything];
        TextStop = belfry_text_stop(home: Pointer) -> !: [Anything];
        TextThrow = belfry_text_throw(text: Pointer): [Anything];
        TextFail = belfry_text_fail(home: Pointer, line: Pointer) -> !: [Anything];
    }
    Format in format {
        FormatBegin = belfry_format_begin(
            home: Pointer, line: Pointer, start: Pointer, size: Int64
        ): [Reads, Writes];
        FormatInt = belfry_format_int(
            home: Pointer, value: Int64, bits: Int64
        ): [Reads, Writes, Fails];
        FormatUint = belfry_format_uint(home: Pointer, value: Int64): [Reads, Writes, Fails];
        FormatReal = belfry_format_real(home: Pointer, value: Real): [Reads, Writes, Fails];
        FormatImag = belfry_format_imag(home: Pointer, value: Real): [Reads, Writes, Fails];
        FormatComplex = belfry_format_complex(
            home: Pointer, re: Real, im: Real
        ): [Reads, Writes, Fails];
        FormatString = belfry_format_string(
            home: Pointer, start: Pointer, size: Int64
        ): [Reads, Writes, Fails];
        FormatOther = belfry_format_other(
            home: Pointer, start: Pointer, size: Int64
        ): [Reads, Writes, Fails];
        FormatEnd = belfry_format_end(home: Pointer) -> Int64: [Reads, Writes, Fails];
        Flush = belfry_flush(): [State, Fails];
    }
    Writers in writers {
        WriterNew = belfry_writer_new(
            descriptor: Int32, offset: Int64, path: Pointer, path_size: Int64
        ) -> Pointer: [Reads, Heap, State];
        WriterFree = belfry_writer_free(home: Pointer): [Heap, State];
        WriterPut = belfry_writer_put(
            home: Pointer, start: Pointer, size: Int64
        ) -> Int32: [Reads, State];
        WriterSetPartial = belfry_writer_set_partial(home: Pointer, byte: Int64): [State];
        WriterFlush = belfry_writer_flush(home: Pointer) -> Int32: [State];
        WriterSeek = belfry_writer_seek(home: Pointer, offset: Int64): [State];
    }
    Pointers in pointers {
        Escape = belfry_escape(address: Pointer) -> Pointer: [Anything];
        Pin = belfry_pin(address: Pointer, size: Int64): [Anything];
        Unpin = belfry_unpin(address: Pointer): [Anything];
        BeforeExtern = belfry_before_extern(): [Anything];
        AfterExtern = belfry_after_extern(): [Anything];
        HeapAllocate = belfry_heap_allocate(
            line: Pointer, size: Int64, alignment: Int64, clear: Int64
        ) -> Pointer: [Heap, State, Fails];
        HeapReallocate = belfry_heap_reallocate(
            line: Pointer, memory: Pointer, size: Int64
        ) -> Pointer: [Anything];
        HeapFree = belfry_heap_free(home: Pointer): [Anything];
    }
    Time in time {
        Clock = belfry_clock() -> Real: [Anything];
        TimeSinceEpoch = belfry_time_since_epoch() -> Real: [Anything];
        Nanoseconds = belfry_nanoseconds() -> Int64: [State];
        Sleep = belfry_sleep(seconds: Real): [Anything];
    }
    Diagnostics in diagnostics {
        DiagnosticsCount = belfry_diagnostics_count(on: Int64): [State];
        DiagnosticsVerbose = belfry_diagnostics_verbose(on: Int64): [State];
        DiagnosticsVerboseMemory = belfry_diagnostics_verbose_memory(on: Int64): [State];
        DiagnosticsReset = belfry_diagnostics_reset(): [State];
        DiagnosticsGet = belfry_diagnostics_get(which: Int64) -> Int64: [State];
        MemoryUsed = belfry_memory_used() -> Int64: [Anything];
        PrintMemoryTotals = belfry_print_memory_totals(): [Anything];
        PrintAllocations = belfry_print_allocations(smallest: Int64): [Anything];
    }
}}}

/// How a parameter or a result is passed. A sign makes no difference to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int32,
    Int64,
    Real,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    Value(Scalar),
    /// It ends the program.
    Never,
}

/// What a call may do besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It reads memory that its arguments lead to.
    Reads,
    /// It changes such memory.
    Writes,
    /// Its purpose is to take memory from the heap, or to give some back.
    Heap,
    /// It uses state that compiled code sees only through the runtime: the locale, a clock, a count.
    State,
    /// It may end the program with an error.
    Fails,
    /// It waits for kernels or tasks, or runs the program's code. So it may have any other effect,
    /// on any memory.
    Anything,
}

macro_rules! returns {
    () => {
        Returns::Nothing
    };
    (!) => {
        Returns::Never
    };
    ($scalar:ident) => {
        Returns::Value(Scalar::$scalar)
    };
}

macro_rules! define {
    ($($subject:ident in $file:ident {$(
        $variant:ident = $symbol:ident($($name:ident: $scalar:ident),*) $(-> $result:tt)?:
            [$($effect:ident),*];
    )*})*) => {
        /// One of the runtime's entry points.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Runtime { $($($variant,)*)* }

        /// What a group of entry points is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Subject { $($subject,)* }

        impl Runtime {
            /// `None` for a function that is not the runtime's.
            pub fn of(symbol: &str) -> Option<Self> {
                match symbol { $($(stringify!($symbol) => Some(Self::$variant),)*)* _ => None }
            }

            pub fn symbol(self) -> &'static str {
                match self { $($(Self::$variant => stringify!($symbol),)*)* }
            }

            pub fn subject(self) -> Subject {
                match self { $($(Self::$variant => Subject::$subject,)*)* }
            }

            pub fn parameters(self) -> &'static [Scalar] {
                match self { $($(Self::$variant => &[$(Scalar::$scalar),*],)*)* }
            }

            fn parameter_names(self) -> &'static [&'static str] {
                match self { $($(Self::$variant => &[$(stringify!($name)),*],)*)* }
            }

            pub fn returns(self) -> Returns {
                match self { $($(Self::$variant => returns!($($result)?),)*)* }
            }

            /// As the table lists them. [`Runtime::may`] says what they allow.
            pub fn effects(self) -> &'static [Effect] {
                match self { $($(Self::$variant => &[$(Effect::$effect),*],)*)* }
            }
        }
    };
}
entry_points!(define);

/// The place of the parameter that says on which node a function must be called.
#[derive(Clone, Copy)]
pub enum Home {
    Pointer(usize),
    Node(usize),
}

impl Runtime {
    pub fn home(self) -> Option<Home> {
        let place_of = |name| self.parameter_names().iter().position(|&it| it == name);
        place_of("home").map(Home::Pointer).or(place_of("node").map(Home::Node))
    }

    /// Whether a call may have `effect`.
    pub fn may(self, effect: Effect) -> bool {
        self.effects().iter().any(|&listed| listed == effect || listed == Effect::Anything)
    }
}

impl Returns {
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Returns::Value(scalar) => Some(scalar),
            Returns::Nothing | Returns::Never => None,
        }
    }
}
