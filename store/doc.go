// Package store keeps optbench's measurements in one SQLite file.
//
// A [Run] measures some workloads under some pipelines. Each pair of the two
// is a [Series], which holds one [Result] for each function. To record a run,
// call [Store.Begin], add batches to the [Writer], and finish or discard it.
// Until it is finished, a run is in no listing, no trend and no view.
//
// Between two commits nearly every function compiles to what it did before,
// and only its time differs. So a result is split in two: the outcome, which is
// deterministic and stored once however many runs repeat it, and a sample of
// some twenty bytes that ties an outcome to a series and carries the times.
// Finishing a run adds up each series, so that trends read one row a series.
//
// Several processes may write to one database. Each takes the write lock for a
// few thousand results at a time, and readers never wait.
package store
