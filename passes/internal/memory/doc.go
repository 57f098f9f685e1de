// Package memory holds the passes that remove and reshape loads, stores and
// stack slots.
//
// sroa and partial-sroa need no alias analysis, since they see every use of a
// slot. memory-opt looks up from each access, along memory SSA, for what is
// already there. dead-store looks down from each store, by backward dataflow,
// for anything that reads it. memop and array-init convert between element
// stores and the block operations memset, memcpy and memmove.
package memory
