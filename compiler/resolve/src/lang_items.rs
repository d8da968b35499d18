//! All that the compiler knows of the library by name. A test checks each name against the library.

use belfry_typed::Name;

/// Declares an enum with a name in the library for each item, and the late module that has it.
macro_rules! items {
    ($(#[$doc:meta])* $Kind:ident {
        $($(#[$item_doc:meta])* $Item:ident = $name:literal $(in $late:ident)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Kind { $($(#[$item_doc])* $Item,)* }

        impl Item for $Kind {
            const ALL: &[Self] = &[$(Self::$Item),*];

            fn text(self) -> &'static str {
                match self { $(Self::$Item => $name,)* }
            }

            fn module(self) -> Option<Late> {
                match self { $(Self::$Item => None$(.or(Some(Late::$late)))?,)* }
            }
        }
    };
}

pub trait Item: Copy + 'static {
    const ALL: &[Self];

    fn text(self) -> &'static str;

    /// The module that must be loaded first, unless every program has the item.
    fn module(self) -> Option<Late>;

    fn name(self) -> Name {
        self.text().into()
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.text() == name)
    }
}

items! {
    /// A procedure that the compiler calls.
    Lang {
        // Copies, conversions and arithmetic
        Copy = "chpl_copy",
        Destroy = "chpl_destroy",
        Converts = "chpl_converts",
        Convert = "chpl_convert",
        CompareMixed = "chpl_compareMixed",
        Power = "chpl_power",
        Divide = "chpl_divide" in Complex,
        CalledNothing = "chpl_calledNothing",
        ProcType = "chpl_procType",
        // Ranges
        Range = "chpl_range",
        RangeFrom = "chpl_rangeFrom",
        RangeUpTo = "chpl_rangeUpTo",
        RangeAll = "chpl_rangeAll",
        EnumRange = "chpl_enumRange",
        EnumOrThrow = "chpl_enumOrThrow",
        TextRange = "chpl_textRange" in Text,
        EnoughFor = "chpl_enoughFor",
        // Domains and arrays
        Domain = "chpl_domain",
        DomainFrom = "chpl_domainFrom",
        DomainType = "chpl_domainType",
        DomainOf = "chpl_domainOf",
        Dmapped = "chpl_dmapped",
        EmptyDmapped = "chpl_emptyDmapped",
        Emptied = "chpl_emptied",
        StartReplicas = "chpl_startReplicas",
        EnterLocal = "chpl_enterLocal",
        LocaleAt = "chpl_localeAt",
        LocaleOfCopy = "chpl_localeOfCopy",
        LocaleOfFormal = "chpl_localeOfFormal",
        UnknownLocale = "chpl_unknownLocale",
        Axes = "chpl_axes",
        Keys = "chpl_keys",
        CheckFormalDomain = "chpl_checkFormalDomain",
        AssociativeType = "chpl_associativeType" in Irregular,
        AssociativeDomain = "chpl_associativeDomain" in Irregular,
        AssociativeArray = "chpl_associativeArray" in Irregular,
        SparseType = "chpl_sparseType" in Irregular,
        EmptySparse = "chpl_emptySparse" in Irregular,
        Alignment = "chpl_alignment" in Irregular,
        Aligned = "chpl_aligned" in Irregular,
        Unpack = "chpl_unpack" in Table,
        TakeElements = "chpl_takeElements",
        Attach = "chpl_attach",
        Reattach = "chpl_reattach",
        Detached = "chpl_detached",
        Unshare = "chpl_unshare" in Irregular,
        // Loops and reductions
        IterKind = "chpl_iterKind",
        Lead = "chpl_lead",
        Follow = "chpl_follow",

        Filter = "chpl_filter",
        FilterInOrder = "chpl_filterInOrder",
        ReduceIdentity = "chpl_reduceIdentity",
        ReduceStart = "chpl_reduceStart",
        ReduceCombine = "chpl_reduceCombine",
        ReduceAccumulate = "chpl_reduceAccumulate",
        ReduceArrays = "chpl_reduceArrays",
        ReduceBy = "chpl_reduceBy",
        ScanBy = "chpl_scanBy",
        ScansBlocks = "chpl_scansBlocks" in Scan,
        ScanBlocks = "chpl_scanBlocks" in Scan,
        ScanArrays = "chpl_scanArrays" in Scan,
        EmptyShare = "chpl_emptyShare",
        MergeShare = "chpl_mergeShare",
        Reducer = "chpl_newReducer" in Reducers,
        ReducerTotal = "chpl_reducerTotal" in Reducers,
        ReducerShare = "chpl_reducerShare" in Reducers,
        ReducerState = "chpl_reducerState" in Reducers,
        // Classes and unions
        ObjectHeaderType = "chpl_objectHeaderType",
        AllocateObject = "chpl_allocateObject",
        SetClass = "chpl_setClass",
        HasClass = "chpl_hasClass",
        AsClass = "chpl_asClass",
        IsA = "chpl_isA",
        Downcast = "chpl_downcast",
        Unwrap = "chpl_unwrap",
        Delete = "chpl_delete",
        UnionField = "chpl_unionField" in Union,
        // A library's exports
        SlotsType = "chpl_slotsType" in Library,
        DomainOfRank = "chpl_domainOfRank" in Library,
        IsGiven = "chpl_isGiven" in Library,
        Argument = "chpl_argument" in Library,
        ArrayArgument = "chpl_arrayArgument" in Library,
        ReferredArgument = "chpl_referredArgument" in Library,
        GiveResult = "chpl_giveResult" in Library,
        StoreResult = "chpl_storeResult" in Library,
        GiveError = "chpl_giveError" in Library,
        // Errors
        ErrorType = "chpl_errorType",
        Thrown = "chpl_thrown",
        Uncaught = "chpl_uncaught",
        NoErrors = "chpl_noErrors",
        KeepError = "chpl_keepError",
        ThrowAll = "chpl_throwAll",
        Grouped = "chpl_grouped",
        HoldError = "chpl_holdError",
        ThrowHeld = "chpl_throwHeld",
        // Tasks and locales
        SyncType = "chpl_syncType",
        StartTask = "chpl_startTask",
        NewTaskGroup = "chpl_newTaskGroup",
        EnclosingSync = "chpl_enclosingSync",
        EnterSync = "chpl_enterSync",
        EnterSerial = "chpl_enterSerial",
        IsSerial = "chpl_isSerial",
        ExcludeOtherTasks = "chpl_excludeOtherTasks",
        WaitForTasks = "chpl_waitForTasks",
        OnceType = "chpl_onceType",
        IsFirstTime = "chpl_isFirstTime",
        FinishOnce = "chpl_finishOnce",
        WasDone = "chpl_wasDone",
        Here = "chpl_here",
        HostLocale = "chpl_hostLocale",
        LocaleOf = "chpl_localeOf",
        VoidPointer = "chpl_voidPointer",
        Thunk = "chpl_thunk" in RemoteVariables,
        Force = "chpl_force" in RemoteVariables,
        // The program
        ConfigDeclare = "chpl_configDeclare",
        ConfigParse = "chpl_configParse",
        ConfigPreset = "chpl_configPreset",
        ConfigIsSet = "chpl_configIsSet",
        ConfigValue = "chpl_configValue",
        MainArguments = "chpl_mainArguments",
        Exit = "exit",
        CompilerError = "compilerError",
        CompilerAssert = "compilerAssert",
    }
}

items! {
    /// A record that literals and loops depend on. A name that is reserved is declared with a `_`.
    Builtin {
        Atomic = "_atomic",
        Sync = "_sync",
        String = "_string",
        Range = "range",
        Domain = "_domain",
        Locale = "_locale",
        RootClass = "RootClass",
        /// A procedure as a value.
        Proc = "_proc",
        Pointer = "c_ptr" in C,
        ConstPointer = "c_ptrConst" in C,
        FunctionPointer = "c_fn_ptr" in C,
        Imag = "_imag" in Complex,
        Complex = "_complex" in Complex,
        Bytes = "_bytes" in Bytes,
        ByteIndex = "byteIndex" in Text,
        CodepointIndex = "codepointIndex" in Text,
        /// What `extern type` declares.
        Opaque = "_opaque" in Extern,
        /// Its one field is added to every union.
        UnionTag = "chpl_unionTag" in Union,
    }
}

items! {
    /// A field or a method of ranges, domains or arrays.
    Member {
        Rank = "rank",
        IndexType = "idxType",
        Strides = "strides",
        Bounds = "bounds",
        Distribution = "chpl_dist",
        Dealing = "chpl_dealt",
        DomainKind = "chpl_kind",
        /// Of an array.
        Domain = "domain",
    }
}

items! {
    /// A name that the compiler looks for in any type or program, and the automatic modules need not have.
    Convention {
        AsCondition = "chpl_cond_test_method",
        ReadField = "readField",
        RemoteWrapper = "chpl__buildRemoteWrapper",
        /// Of such a wrapper.
        Get = "get",
        /// Of a procedure's type.
        ResultType = "retType",
        FormalTypes = "argTypes",
    }
}

items! {
    /// A constant of an enum.
    Case {
        Leader = "leader",
        Follower = "follower",
        Standalone = "standalone",
        UnitStride = "one",
        BothBounds = "both",
        Rectangular = "rectangular",
        Associative = "associative",
    }
}

items! {
    /// A set of types that has no declaration, and which the library names.
    Family {
        Array = "_array",
        Tuple = "_tuple",
        Iterator = "_iteratorRecord",
        /// `string` and `bytes`
        Text = "chpl_text",
    }
}

items! {
    /// A reduction that has a name, by which the library knows it too.
    NamedReduction {
        Min = "min",
        Max = "max",
        MinLoc = "minloc",
        MaxLoc = "maxloc",
        MinMax = "minmax",
    }
}

items! {
    /// A name for programs to use, which loads its module.
    LateName {
        DecodeError = "DecodeError" in Text,
        ByteIndex = "byteIndex" in Text,
        CodepointIndex = "codepointIndex" in Text,
        CodepointToString = "codepointToString" in Text,
        DecodePolicy = "decodePolicy" in Text,
        EncodePolicy = "encodePolicy" in Text,
        NewPrivatized = "_newPrivatizedClass" in Privatization,
        FreePrivatized = "_freePrivatizedClass" in Privatization,
        PrivatizedCopy = "chpl_getPrivatizedCopy" in Privatization,
        NullPid = "nullPid" in Privatization,
        SumOperator = "SumReduceScanOp" in Reducers,
        ProductOperator = "ProductReduceScanOp" in Reducers,
        MinOperator = "MinReduceScanOp" in Reducers,
        MaxOperator = "MaxReduceScanOp" in Reducers,
        LogicalAndOperator = "LogicalAndReduceScanOp" in Reducers,
        LogicalOrOperator = "LogicalOrReduceScanOp" in Reducers,
        BitwiseAndOperator = "BitwiseAndReduceScanOp" in Reducers,
        BitwiseOrOperator = "BitwiseOrReduceScanOp" in Reducers,
        BitwiseXorOperator = "BitwiseXorReduceScanOp" in Reducers,
    }
}

items! {
    /// A module that is loaded only once a program needs it, since most never do.
    Late {
        Bytes = "ChapelBytes",
        /// Only a `use` loads this one.
        C = "CTypes",
        Complex = "ChapelComplex",
        Extern = "ChapelExtern",
        /// Associative and sparse domains.
        Irregular = "ChapelIrregular",
        /// The exports of a library.
        Library = "ChapelLibrary",
        /// An object with a copy on each node.
        Privatization = "ChapelPrivatization",
        /// Reduce intents whose operator is an object.
        Reducers = "ChapelReducers",
        RemoteVariables = "ChapelRemoteVars",
        /// Of distributed arrays, and of arrays of arrays.
        Scan = "ChapelScan",
        /// Unpacks long array literals.
        Table = "ChapelTable",
        /// The methods that `string` and `bytes` have beyond the few that every program needs.
        Text = "ChapelText",
        Union = "ChapelUnion",
    }
}

/// What the names that are not for programs start with.
pub const INTERNAL_PREFIX: &str = "chpl_";

#[cfg(test)]
mod tests;
