package protocol

import "strconv"

// What may count the instructions of the passes, in [Setup.Counter].
const (
	Hardware  = "hardware"  // the count is in [Output.Executed]
	Callgrind = "callgrind" // the worker has it dump each pipeline's under a [DumpLabel]
)

// ValgrindVariable holds, as a JSON array, the words under which a worker is to start itself again.
const ValgrindVariable = "OPTBENCH_WORKER_VALGRIND"

// DumpLabel names the profile of one pipeline, in a request with a label.
func DumpLabel(request string, pipeline int) string { return request + "/" + strconv.Itoa(pipeline) }
