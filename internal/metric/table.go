package metric

// The table. Reports show its rows in this order, and docs/metrics.md defines each.
var (
	Instructions = define(Metric{Key: "instructions", Label: "instructions", Group: Main, Positive: true})
	CodeBytes    = define(Metric{Key: "code_bytes", Label: "code bytes", Source: Codegen, Group: Main, Positive: true})

	Guards          = define(Metric{Key: "guards", Label: "guards", Group: Operations})
	HeapAllocations = define(Metric{Key: "heap_allocations", Label: "heap allocations", Group: Operations})
	IndirectCalls   = define(Metric{Key: "indirect_calls", Label: "indirect calls", Group: Operations})
	Retains         = define(Metric{Key: "retains", Label: "retains", Group: Operations})
	Releases        = define(Metric{Key: "releases", Label: "releases", Group: Operations})
	FrameState      = define(Metric{Key: "frame_state", Label: "frame state", Group: Operations})

	DataBytes  = define(Metric{Key: "data_bytes", Label: "data bytes", Scope: Module, Source: Codegen})
	Blocks     = define(Metric{Key: "blocks", Label: "blocks", Positive: true})
	Loads      = define(Metric{Key: "loads", Label: "loads"})
	Stores     = define(Metric{Key: "stores", Label: "stores"})
	Calls      = define(Metric{Key: "calls", Label: "calls"})
	Spills     = define(Metric{Key: "spills", Label: "spills", Source: Codegen})
	FrameBytes = define(Metric{Key: "frame_bytes", Label: "frame bytes", Source: Codegen})
	Executed   = define(Metric{Key: "executed", Label: "executed", Source: Checker, Positive: true})

	CompileTime = define(Metric{Key: "compile_time", Label: "compile time", Unit: Nanoseconds, Noisy: true, Source: Meter, Group: Main, Positive: true})
	PeakMemory  = define(Metric{Key: "peak_memory", Label: "peak memory", Unit: Bytes, Noisy: true, Scope: Module, Source: Meter, Group: Main, Peak: true})
	CodegenTime = define(Metric{Key: "codegen_time", Label: "code generation time", Unit: Nanoseconds, Noisy: true, Scope: Series, Source: Codegen})
	RunTime     = define(Metric{Key: "run_time", Label: "run time", Unit: Nanoseconds, Noisy: true, Scope: Series, Source: Program, Group: Main})

	CompileInstructions = define(Metric{Key: "compile_instructions", Label: "compile instructions", Counted: true, Scope: Module, Source: Meter, Group: Main})
	RunInstructions     = define(Metric{Key: "run_instructions", Label: "run instructions", Counted: true, Scope: Series, Source: Program, Group: Main})
)
